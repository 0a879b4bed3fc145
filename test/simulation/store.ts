// What a run and its forks share: the machine, the store and the outside world.
import type { Values } from '../../compiler/plan';
import { chooseExpired } from '../../runtime/operations/gc/gc';
import { startedEffects } from '../../runtime/operations/inherited-effects';
import type { Claim } from '../../runtime/store/effect-claims';
import { idsIn } from '../../runtime/store/referenced-objects';
import type { FakeCommit } from './branch';
import { FakeDisk } from './disk';
import { Machine } from './machine';
import type { Random } from './random';
import type { Run } from './run';
import { FakeTrees } from './trees';

export const RUNS = '/store/runs';
const REBOOT_MS = 60_000;

export class FakeStore {
  readonly machine: Machine;
  readonly disk: FakeDisk;
  readonly trees = new FakeTrees();
  readonly commits = new Map<string, FakeCommit>();
  /** The effects that have happened, with what each gave. No crash or rewind undoes one. */
  readonly effects = new Map<string, Values>();
  /** The `once` effects that have started, and that no probe has since found not to have happened. */
  readonly started = new Set<string>();
  /** Oldest first, less those that have been removed. */
  runs: Run[] = [];
  private readonly claimed: Claim[] = [];

  readonly claims = {
    all: () => this.claimed,
    of: (effect: string) => this.claimed.filter((claim) => claim.effect === effect),
    add: (claim: Claim) => this.claimed.push(claim) > 0,
  };

  constructor(random: Random) {
    this.machine = new Machine(random);
    this.disk = new FakeDisk(this.machine, RUNS);
  }

  losePower(): void {
    this.disk.losePower();
    this.machine.time += REBOOT_MS;
    for (const run of this.runs) run.afterPowerLoss();
  }

  /** Removes the runs that Pawl's rules let go, and then every tree that the others' bytes do not name. */
  collect(): void {
    this.machine.trace.push('$ gc');
    const stored = this.runs.filter(({ state }) => state).reverse();
    const gone = chooseExpired(stored, [], this.machine.time);
    for (const { id: run, state } of gone) {
      this.machine.trace.push(`   removed ${run}`);
      for (const effect of startedEffects(state)) this.claimed.push({ effect, run, seed: null });
    }
    this.runs = this.runs.filter((run) => !gone.includes(run));
    const kept = stored.filter((run) => !gone.includes(run));
    this.trees.prune(new Set(kept.flatMap(({ dir }) => this.disk.filesIn(dir).flatMap(idsIn))));
    for (const run of kept) run.checkTreesKept();
  }

  /** What git does with the commits that no branch has. */
  collectCommits(): void {
    const kept = this.runs.flatMap(({ world }) => world.branch.log());
    this.commits.clear();
    for (const commit of kept) this.commits.set(commit.id, commit);
  }
}
