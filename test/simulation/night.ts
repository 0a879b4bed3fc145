// Runs one seed's night under faults, for a person who also tells agents things, redoes stages and leaves notes.
import { walkStages } from '../../compiler/stage-walk';
import { PawlError } from '../../runtime/errors';
import type { Redoing } from '../../runtime/operations/resuming/redo';
import { NightOracle } from './night-oracle';
import { generateNight } from './night-scenario';
import { NightWorld } from './night-world';
import { parentOf } from './paths';
import { Pawl } from './pawl';
import { Person } from './person';
import { Random } from './random';
import { SeedFailure, storm } from './simulate';
import { FakeStore } from './store';

const REFUSALS = [
  'nothing-failed',
  'nothing-to-redo',
  'redo-too-early',
  'no-attempt-to-come',
  'no-working-agent',
  'tell-once',
];

class NightPawl extends Pawl {
  readonly night: NightOracle;

  constructor(scenario, store: FakeStore, tally) {
    super(scenario, store);
    this.night = new NightOracle(this, tally);
    this.world = Object.assign(new NightWorld(scenario, store, this.files, this.oracle), {
      night: this.night,
    });
  }

  protected override excuse(error: unknown): void {
    if (error instanceof PawlError && REFUSALS.includes(error.code))
      this.machine.trace.push(`   refused: ${error.message}`);
    else super.excuse(error);
  }
}

class NightPerson extends Person {
  private redos = this.random.below(4);
  private tells = this.random.below(4);

  /** The history cannot follow a redo through a fork or a new plan. */
  override async fork() {}
  override async revise() {}

  override async proceed(): Promise<boolean> {
    const ended = ['passed', 'failed'].includes(this.pawl.status().status);
    if (this.redos === 0 || !this.random.chance(ended ? 0.8 : 0.3)) return super.proceed();
    const { pawl, random } = this;
    const begun = pawl.status().stages.filter(({ attempts }) => attempts > 0);
    const { byPath } = pawl.state.progress;
    const passedOver = begun.filter(({ id }) => byPath.get(id).status === 'failed' && !byPath.get(id).stop);
    const failures = passedOver.filter(({ id }) => !passedOver.some((inner) => parentOf(inner.id) === id));
    const failed = random.chance(failures.length > 0 ? 0.6 : 0.03);
    const redo =
      begun.length > 0
        ? Array.from(
            { length: random.pick(failed ? [0, 0, 1] : [0, 1, 1, 1, 2]) },
            () => random.pick(begun).id,
          )
        : [];
    const message = random.chance(0.5) ? `Note ${this.redos}.` : undefined;
    const asked: Redoing = { redo, failed, message };
    this.redos--;
    pawl.night.asked = [...redo, ...(failed ? failures.map(({ id }) => id) : [])];
    // The files of earlier work stay, so a stage's are no longer those of one pass.
    pawl.oracle.waive('attempts');
    await this.insist((files) => pawl.resume(files, undefined, asked));
    return true;
  }

  override interrupt(): void {
    const { pawl, random } = this;
    super.interrupt();
    if (!pawl.owner || this.tells === 0 || !random.chance(0.1)) return;
    const agents = [...pawl.owner.recorder.state.progress.running].filter(
      ({ stage }) => stage.work?.kind === 'prompt',
    );
    if (agents.length > 0)
      pawl.send({
        type: 'tell',
        telling: { stage: random.pick(agents).path, message: `Message ${this.tells--}.` },
      });
  }
}

/** `tally` counts the events that were recorded, by type. */
export async function simulateNight(seed: number, tally: Record<string, number> = {}): Promise<void> {
  const scenario = generateNight(seed);
  const random = new Random(seed, 22);
  const pawl = new NightPawl(scenario, new FakeStore(new Random(seed, 23)), tally);
  const faults = storm(random, 300);
  let waitKills = random.below(3);
  pawl.machine.faults = (label, index) =>
    label === 'sleep' && waitKills > 0 && random.chance(0.4) && waitKills-- ? 'kill' : faults(label, index);
  // An agent's effect goes on from its own files, which this oracle takes for a new start.
  if (
    [...walkStages(scenario.plan.stages)].some(
      ({ stage }) => stage.work?.kind === 'prompt' && stage.effect !== 'none',
    )
  )
    pawl.oracle.waive('proven');
  try {
    await new NightPerson(pawl, random.pick([1, 2, 4]), random.pick([0, 0.5])).finish();
  } catch (error) {
    throw new SeedFailure(seed, error as Error, [JSON.stringify(scenario), ...pawl.machine.trace]);
  }
}
