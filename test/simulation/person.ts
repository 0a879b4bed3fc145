// Someone who sees a run through to its end. They tell the truth, and may meddle on the way.

import { walkStages } from '../../compiler/stage-walk';
import { openRequests } from '../../runtime/core/state';
import type { Decision } from '../../runtime/owner/person-decisions';
import type { Request, RunSummary } from '../../runtime/summary';
import { NOTES } from './files';
import { Breach } from './oracle';
import { ancestorsOf } from './paths';
import type { Pawl } from './pawl';
import type { Random } from './random';
import { renumbers, revise } from './revise';

const failureOf = ({ id, attempts, finished }) => `${id} ${attempts} ${finished}`;

export class Person {
  private readonly seen = new Set<string>();
  /** False once they have done something after which the result may rightly differ. */
  comparable = true;
  private readonly random: Random;
  /** Whether they remove worktrees and unused commits between commands. */
  private readonly tidy: boolean;

  /** `whims` is how many times they may meddle, and `haste` how likely they are to answer a request at once. */
  constructor(
    private readonly pawl: Pawl,
    private whims: number,
    haste: number,
  ) {
    this.random = pawl.machine.random;
    this.tidy = whims > 0 && this.random.chance(0.6);
    pawl.onRequest = () => this.random.chance(haste) && this.answerOwner();
    if (whims > 0) pawl.machine.onIdle = () => this.interrupt();
  }

  async finish(): Promise<RunSummary> {
    for (let commands = 0; commands < 500; commands++) {
      if (this.tidy && this.random.chance(0.3)) this.clearAway();
      if (this.pawl.state?.rest?.status === 'failed') this.noteFailures();
      if (!this.pawl.state) await this.pawl.run();
      else if (this.whim(0.25)) await this.meddle();
      else if (!(await this.proceed())) return this.pawl.status();
    }
    throw new Breach('rest', 'this one goes on for ever');
  }

  private noteFailures(): void {
    for (const stage of this.pawl.status().stages) {
      if (stage.status === 'failed') this.seen.add(failureOf(stage));
    }
  }

  /** Does what the run needs next. False if it has ended. */
  private async proceed(): Promise<boolean> {
    const { pawl } = this;
    const { status, stages, waiting } = pawl.status();
    if (status === 'passed') return false;
    if (status === 'failed') {
      const stopped = [...pawl.state.progress.stopped].flatMap(({ path }) => [path, ...ancestorsOf(path)]);
      if (stopped.some((path) => pawl.oracle.history.attempts(path) >= pawl.scenario.patience)) return false;
    }
    // A rewind may bring back a failure that was seen before.
    for (const stage of stages.filter((each) => each.status === 'failed' && this.seen.has(failureOf(each)))) {
      // A criterion can stop the run from inside a stage that would otherwise be passed over.
      const definition = pawl.oracle.definitions.at(stage.id);
      const criteria = [...walkStages([definition])].flatMap((inner) => inner.stage.gate);
      if ([definition, ...criteria].some(({ onFail }) => onFail === 'stop'))
        pawl.oracle.grantRound(stage.id, stage.attempts);
    }
    if (waiting.length === 0 || this.whim(0.1)) await pawl.resume();
    else await pawl.decide(this.decision(this.random.pick(waiting)), !this.whim(0.2));
    return true;
  }

  private decision({ id, stage, kind, criterion, step }: Request): Decision {
    const { oracle, world } = this.pawl;
    const attempt = oracle.history.attempts(stage);
    const about = { request: id, by: 'someone' };
    if (kind === 'question') {
      if (oracle.definitions.at(stage).work.kind === 'ask') oracle.witness(stage, attempt, 'work');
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
    if (!pawl.owner || pawl.deciding) return;
    if (this.random.chance(0.3) && this.answerOwner()) return;
    if (this.whim(0.03)) pawl.send({ type: this.random.pick(['cancel', 'pause']) });
  }

  private answerOwner(): boolean {
    if (this.pawl.deciding) return false;
    const [request] = openRequests(this.pawl.owner.recorder.state);
    if (request) this.pawl.send({ type: 'decide', decision: this.decision(request), files: 'keep' });
    return request !== undefined;
  }

  private async meddle(): Promise<void> {
    const { pawl, random } = this;
    const choice = random.pick(['rewind', 'rewind', 'rewind', 'edit', 'edit', 'cancel', 'power', 'revise']);
    if (choice === 'revise') return this.revise();
    if (choice === 'rewind') return this.rewind();
    if (choice === 'power') return pawl.losePower();
    if (choice === 'edit') {
      pawl.machine.trace.push('$ edit');
      pawl.machine.time++;
      pawl.files.write(NOTES, `edit ${this.whims}`);
    } else if (!['passed', 'failed', 'cancelled'].includes(pawl.status().status)) {
      await pawl.cancel();
    }
  }

  private clearAway(): void {
    const { oracle, world, machine } = this.pawl;
    world.branch.collect();
    if (!oracle.worktrees.vanish()) return;
    machine.trace.push('$ remove worktrees');
    // Work that runs once is not done again to bring back the files that it had not saved.
    const lost = (path: string) => world.effects.has(path) && oracle.definitions.at(path).effect === 'once';
    const stages = Object.entries(oracle.history.last?.stages ?? {});
    if (stages.some(([path, { status }]) => status === 'running' && lost(path))) this.comparable = false;
  }

  private async revise(): Promise<void> {
    const { pawl } = this;
    const plan = revise({ ...pawl.scenario, plan: pawl.state.plan }, this.random);
    this.comparable = false;
    // The history does not follow which stages a new plan starts afresh.
    pawl.oracle.waive(
      'passed',
      'evidence',
      'attempts',
      'keys',
      'rewind',
      'needs',
      'isolation',
      'kept',
      'branch',
    );
    // The oracle knows an effect by its path, which then names another item's.
    if (renumbers(pawl.state.plan, plan)) pawl.oracle.waive('once');
    pawl.oracle.definitions.learn(plan);
    await pawl.resume(plan);
  }

  private async rewind(): Promise<void> {
    const { pawl, random } = this;
    const { oracle, world, scenario } = pawl;
    const { stages } = oracle.history.last;
    const begun = pawl.status().stages.filter(({ id, attempts }) => attempts > 0 && id in stages);
    const before = random.chance(0.3) ? random.pick(begun)?.id : undefined;
    const checkpoint = random.pick(pawl.state.checkpoints);
    const target = before ? stages[before].before : oracle.history.checkpoint(checkpoint.id);
    // A rescue may hold half-done work, an effect is not done again, and without checkpoints no file moves.
    const failsFirst = (id: string) =>
      world.script(id).work.some((move) => move.kind === 'step' && move.once && move.before > 1);
    const undone = (path: string) => target.stages[path]?.status !== 'passed';
    const undoesEffect =
      Object.keys(scenario.scripts).some((id) => failsFirst(id) && undone(id)) ||
      [...world.effects.keys()].some(
        (path) => !path.includes(' ') && undone(path) && oracle.definitions.at(path).effect === 'once',
      );
    const filesStay = scenario.plan.checkpoint.files === 'none';
    const rescue = !before && checkpoint.kind === 'rescue';
    if (undoesEffect || filesStay || rescue) this.comparable = false;
    if (filesStay || rescue) oracle.waive('kept', 'isolation', 'branch');
    oracle.target = target;
    await pawl.rewind(before ? { before } : { to: checkpoint.id });
  }

  private whim(probability: number): boolean {
    if (this.whims === 0 || !this.random.chance(probability)) return false;
    this.whims--;
    return true;
  }
}
