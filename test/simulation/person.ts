// Someone who sees a run through to its end. They tell the truth, and may meddle on the way.
import { openRequests } from '../../runtime/core/requests';
import type { Decision } from '../../runtime/decision';
import type { Request, RunSummary } from '../../runtime/summary';
import { Breach } from './oracle';
import type { Pawl } from './pawl';
import type { Random } from './random';

/** The file that a person edits, which no work reads. */
export const NOTES = 'notes';

export class Person {
  /** False once they have done something after which the result may rightly differ. */
  comparable = true;
  private readonly random: Random;

  /** `whims` is how many times they may meddle. */
  constructor(
    private readonly pawl: Pawl,
    private whims: number,
  ) {
    this.random = pawl.machine.random;
    if (whims > 0) pawl.machine.onIdle = () => this.interrupt();
  }

  async finish(): Promise<RunSummary> {
    for (let commands = 0; commands < 500; commands++) {
      if (!this.pawl.state) await this.pawl.run();
      else if (this.whim(0.25)) await this.meddle();
      else if (!(await this.proceed())) return this.pawl.status();
    }
    throw new Breach('rest', 'this one goes on for ever');
  }

  /** Does what the run needs next. False if it has ended. */
  private async proceed(): Promise<boolean> {
    const { pawl } = this;
    const { status, stages, waiting } = pawl.status();
    if (status === 'passed') return false;
    if (status === 'failed') {
      const stops = (id: string) => pawl.scenario.plan.stages.some((s) => s.id === id && s.onFail === 'stop');
      const failed = stages.filter(({ id, status }) => status === 'failed' && stops(id));
      if (failed.some(({ attempts }) => attempts >= pawl.scenario.patience)) return false;
      for (const { id, attempts } of failed) pawl.oracle.grantRound(id, attempts);
    }
    if (waiting.length === 0 || this.whim(0.1)) await pawl.resume();
    else await pawl.decide(this.decision(this.random.pick(waiting)), !this.whim(0.2));
    return true;
  }

  private decision({ id, stage, kind, criterion, step }: Request): Decision {
    const { oracle, world } = this.pawl;
    const attempt = oracle.history.last.attempts[stage];
    const about = { request: id, by: 'someone' };
    if (kind === 'question') {
      if (world.script(stage).work.length === 0) oracle.witness(stage, attempt, 'work');
      return { ...about, kind: 'answer', text: { value: `answer ${attempt}` } };
    }
    if (kind === 'approval') {
      if (attempt < world.script(stage).criteria[criterion].from)
        return { ...about, kind: 'reject', comment: 'No.' };
      oracle.witness(stage, attempt, criterion);
      return { ...about, kind: 'approve' };
    }
    const effect = step ? `${stage} step ${step}` : stage;
    const outputs = world.effects.get(effect);
    if (outputs && (this.comparable || this.random.chance(0.7))) {
      return { ...about, kind: 'done', text: outputs as Record<string, string> };
    }
    oracle.effectCleared(effect);
    return { ...about, kind: 'redo' };
  }

  /** Reaches a live owner. */
  private interrupt(): void {
    const { pawl } = this;
    if (!pawl.owner) return;
    const [request] = openRequests(pawl.owner.recorder.state);
    if (request && this.random.chance(0.5)) pawl.send({ type: 'decide', decision: this.decision(request) });
    else if (this.whim(0.03)) pawl.send({ type: this.random.pick(['cancel', 'pause']) });
  }

  private async meddle(): Promise<void> {
    const { pawl, random } = this;
    const choice = random.pick(['rewind', 'rewind', 'rewind', 'edit', 'edit', 'cancel', 'power']);
    if (choice === 'rewind') return this.rewind();
    if (choice === 'power') return pawl.losePower();
    if (choice === 'edit') {
      pawl.machine.trace.push('$ edit');
      pawl.files.write(NOTES, `edit ${this.whims}`);
    } else if (!['passed', 'failed', 'cancelled'].includes(pawl.status().status)) {
      await pawl.cancel();
    }
  }

  private async rewind(): Promise<void> {
    const { pawl, random } = this;
    const { oracle, world, scenario } = pawl;
    const begun = Object.keys(oracle.history.last.attempts);
    const before = random.chance(0.3) ? random.pick(begun) : undefined;
    const checkpoint = random.pick(pawl.state.checkpoints);
    const target = before ? oracle.history.last.starts[before] : oracle.history.checkpoint(checkpoint.id);
    // A rescue may hold half-done work, an effect is not done again, and without checkpoints no file moves.
    const undoesEffect = scenario.plan.stages.some(({ id, effect }) => {
      if (target.passed.includes(id)) return false;
      const failsFirst = world
        .script(id)
        .work.some((move) => move.kind === 'step' && move.once && move.before > 1);
      return failsFirst || (effect === 'once' && world.effects.has(id));
    });
    const filesStay = scenario.plan.checkpoint.files === 'none';
    if (undoesEffect || filesStay || target.event.type === 'restore-started') this.comparable = false;
    oracle.target = target;
    await pawl.rewind(before ? { before } : { to: checkpoint.id });
  }

  private whim(probability: number): boolean {
    if (this.whims === 0 || !this.random.chance(probability)) return false;
    this.whims--;
    return true;
  }
}
