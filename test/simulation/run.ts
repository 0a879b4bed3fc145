// One run in a simulated store. Each command on it is one process, which may die at any operation.

import type { State } from '../../runtime/core/state';
import { PawlError } from '../../runtime/errors';
import type { Owner } from '../../runtime/owner/owner';
import type { Recorder } from '../../runtime/owner/recorder';
import type { RunEvent } from '../../runtime/progress';
import { Fold } from '../../runtime/reading/fold';
import { journalFile } from '../../runtime/store/layout';
import type { RunSummary } from '../../runtime/summary';
import { auditEvents, auditLength, auditState } from './audit';
import { FakeCheckout } from './checkout';
import type { FakeDisk } from './disk';
import { FakeFiles, FIRST_FILES } from './files';
import type { Machine } from './machine';
import { Breach, Oracle } from './oracle';
import type { Scenario } from './scenario';
import { FakeStamp } from './stamp';
import { type FakeStore, RUNS } from './store';
import { FakeWorld } from './world';

const ASKS_FOR_FLAG = ['files-changed', 'would-discard'];

/** What an observer hears that stands for a record. */
const NEWS = [
  'attempt-started',
  'attempt-failed',
  'checkpoint',
  'verdict',
  'request-opened',
  'stage-finished',
];

export class Run {
  readonly dir: string;
  readonly machine: Machine;
  readonly disk: FakeDisk;
  /** The user's workspace, or the run's own worktree. */
  readonly files: FakeFiles;
  readonly oracle: Oracle;
  readonly world: FakeWorld;
  readonly checkout: FakeCheckout;
  readonly stamp: FakeStamp;
  /** Why the latest command or message was refused, if it lacked a flag. */
  refusal: PawlError | undefined;
  /** Called when files have gone that only an interrupted command had. */
  onLoss = () => {};
  /** The run as the disk has it between commands. Undefined if it has none. */
  state: State | undefined;
  /** Set while a process answers messages. */
  owner: Owner | undefined;
  /** Whether a decision is on its way to that process. */
  deciding = false;
  /** Called when the live owner has said that it needs a person. */
  onRequest = () => {};
  private recorder: Recorder | undefined;
  /** A reader that follows the journal for as long as the machine is up. */
  private fold: Fold | undefined;

  constructor(
    readonly scenario: Scenario,
    readonly store: FakeStore,
    readonly id = 'run',
  ) {
    this.dir = `${RUNS}/${id}`;
    this.machine = store.machine;
    this.disk = store.disk;
    this.files = new FakeFiles(this.machine, store.trees, { ...FIRST_FILES, ...scenario.project });
    this.checkout = new FakeCheckout(this.machine, this.files);
    this.stamp = new FakeStamp(this.machine);
    this.oracle = new Oracle(scenario, store, this.files, () => this.disk.durable(journalFile(this.dir)));
    this.world = new FakeWorld(scenario, store, this.files, this.oracle);
    store.runs.push(this);
  }

  /** Cuts the power while no command runs. */
  losePower(): void {
    this.machine.trace.push('!! power-loss');
    this.store.losePower();
    if (this.state) auditEvents(this.oracle, this.disk, this.dir);
    if (this.oracle.breach) throw this.oracle.breach;
  }

  afterPowerLoss(): void {
    const { machine, oracle } = this;
    this.fold = undefined;
    this.look();
    // Without checkpoints there is nothing to promise.
    if (!oracle.hasFiles) return;
    this.stamp.losePower(Boolean(this.state?.rest) && this.state.rest.status !== 'cancelled');
    oracle.results.losePower();
    for (const place of [this.files, ...oracle.worktrees.all()]) {
      for (const path of place.losePower())
        machine.trace.push(`   ${path} is now ${JSON.stringify(place.now[path])}`);
    }
    this.onLoss();
  }

  /** After `gc`. Any checkpoint may be gone back to. */
  checkTreesKept(): void {
    const { oracle, store } = this;
    for (const { id, tree, isolated } of this.state.checkpoints) {
      const there = [tree, isolated].every((each) => !each || store.trees.find(each));
      oracle.require(there, 'rescue', `gc took the files of checkpoint ${id}`);
    }
    oracle.edits.checkNoneLost(() => this.everywhere());
    if (oracle.breach) throw oracle.breach;
  }

  protected readonly now = () => this.machine.time;

  protected readonly observer = ({ type }: RunEvent) => {
    if (this.machine.death) return;
    if (NEWS.includes(type)) this.oracle.told();
    if (type !== 'request-opened' || !this.owner) return;
    this.onRequest();
  };

  /** Lets the oracle see each event as it is recorded. */
  protected watch(recorder: Recorder): Recorder {
    const { oracle, machine } = this;
    if (recorder.state.length > oracle.history.instants.length) oracle.recorded({ type: 'run-interrupted' });
    const record = recorder.record.bind(recorder);
    recorder.record = (event) => {
      if (!machine.death) {
        machine.trace.push(
          `     ${event.type} ${event.stage ?? ''} ${event.status ?? event.failure?.message ?? ''}`,
        );
        // A fault may have kept a new plan from being stored.
        if (event.type === 'run-resumed') oracle.definitions.learn(recorder.state.plan);
        oracle.recorded(event);
      }
      record(event);
    };
    this.recorder = recorder;
    return recorder;
  }

  /** Gives what the command printed, or undefined if a fault ended it. Throws if a promise was broken. */
  protected async process(name: string, main: () => Promise<RunSummary>): Promise<RunSummary | undefined> {
    const { machine, oracle } = this;
    machine.trace.push(`$ ${this.id}: ${name}`);
    const { length } = oracle.history.instants;
    const outcome = await machine.run(main);
    this.stamp.stop();
    machine.time++;
    this.owner = undefined;
    this.deciding = false;
    oracle.worktrees.closeAll();
    oracle.guarded.processEnded();
    if (outcome === 'hung') throw new Breach('rest', `${name} hangs`);
    this.refusal = undefined;
    if ('error' in outcome) this.excuse(outcome.error);
    const summary = 'value' in outcome && !machine.death ? outcome.value : undefined;
    if (summary && oracle.history.instants.length > length) oracle.told();
    if (machine.death === 'power-loss') this.store.losePower();
    else this.look();
    oracle.edits.checkNoneLost(() => this.everywhere());
    if (summary && this.state) auditState(oracle, this.recorder.state, this.state, length);
    if (oracle.breach) throw oracle.breach;
    return summary;
  }

  /** A command may fail only by dying, by asking for a flag, or by saying that the store cannot be written. */
  protected excuse(error: unknown): void {
    const { death, erred } = this.machine;
    if (error instanceof PawlError && ASKS_FOR_FLAG.includes(error.code) && !death) {
      this.machine.trace.push(`   refused: ${error.message}`);
      this.refusal = error;
      return;
    }
    const said = erred && error instanceof PawlError && ['store-failed', 'disk-full'].includes(error.code);
    if (!death && !said) this.oracle.require(false, 'rest', `it threw ${(error as Error).stack}`);
  }

  /** The files of every directory, commit and stash. */
  private everywhere() {
    const places = [this.files, ...this.oracle.worktrees.all()].map(({ now }) => now);
    return [
      ...places,
      ...this.oracle.worktrees.swept,
      ...this.checkout.saved,
      ...this.world.branch.log().map(({ files }) => files),
    ];
  }

  private look(): void {
    try {
      if (this.fold) this.fold.catchUp();
      else if (this.disk.has(this.dir)) this.fold = new Fold(this.dir, this.disk);
      this.state = this.fold?.state;
    } catch (error) {
      throw this.oracle.breach ?? new Breach('journal', (error as Error).message);
    }
    auditLength(this.oracle, this.state?.length ?? 0);
    this.oracle.results.shorten(this.state?.length ?? 0);
  }
}
