// Pawl's commands on a simulated machine. Each is one process, which may die at any operation.

import type { Plan } from '../../compiler/plan';
import { initialState } from '../../runtime/core/apply/run-events';
import type { State } from '../../runtime/core/state';
import { PawlError } from '../../runtime/errors';
import { recordCancel } from '../../runtime/operations/pause-and-cancel';
import { resumeOwned } from '../../runtime/operations/resume';
import { rewind, rewindTo, type Target } from '../../runtime/operations/rewind';
import { openDirectory } from '../../runtime/owner/edits';
import { answerMessage, type Message } from '../../runtime/owner/mailbox/messages';
import { Owner } from '../../runtime/owner/owner';
import { type Decision, decisionEvent } from '../../runtime/owner/person-decisions';
import { Recorder } from '../../runtime/owner/recorder';
import { withRecorder } from '../../runtime/owner/run-lock';
import type { RunEvent } from '../../runtime/progress';
import { Fold } from '../../runtime/reading/fold';
import { summarize } from '../../runtime/reading/summarize';
import { Journal } from '../../runtime/store/journal';
import { journalFile } from '../../runtime/store/layout';
import type { RunSummary } from '../../runtime/summary';
import { auditEvents, auditLength, auditState } from './audit';
import { FakeDisk } from './disk';
import { FakeFiles } from './files';
import { checkBranch, checkKept, checkRewind } from './keeping';
import { Machine } from './machine';
import { Breach, Oracle } from './oracle';
import type { Random } from './random';
import type { Scenario } from './scenario';
import { FakeWorld } from './world';

const RUNS = '/store/runs';
const DIR = `${RUNS}/run`;

const COVERAGE = { nested: [] } as State['coverage'];

/** What an observer hears that stands for a record. */
const NEWS = [
  'attempt-started',
  'attempt-failed',
  'checkpoint',
  'verdict',
  'request-opened',
  'stage-finished',
];

export class Pawl {
  readonly machine: Machine;
  readonly disk: FakeDisk;
  readonly files: FakeFiles;
  readonly oracle: Oracle;
  readonly world: FakeWorld;
  /** The run as the disk has it between commands. Undefined if it has none. */
  state: State | undefined;
  /** Set while a process answers messages. */
  owner: Owner | undefined;
  /** Whether a decision is on its way to that process. */
  deciding = false;
  /** Called when the live owner has said that it needs a person. */
  onRequest = () => {};
  private recorder: Recorder | undefined;
  /** When the last process ended. */
  private stopped = 0;
  /** A reader that follows the journal for as long as the machine is up. */
  private fold: Fold | undefined;

  constructor(
    readonly scenario: Scenario,
    random: Random,
  ) {
    this.machine = new Machine(random);
    this.disk = new FakeDisk(this.machine, RUNS);
    this.files = new FakeFiles(this.machine);
    this.oracle = new Oracle(scenario, this.machine, this.files, () => this.disk.durable(journalFile(DIR)));
    this.world = new FakeWorld(scenario, this.machine, this.files, this.oracle);
  }

  status(): RunSummary {
    return summarize(this.state, 'interrupted');
  }

  run() {
    return this.process('run', async () => {
      const { plan } = this.scenario;
      const tree = (await this.world.forOwner().workspace.files?.snapshot()) ?? null;
      const location = { workspace: '/workspace', pipeline: 'pipeline.yaml', sources: [] };
      const fixed = { id: 'run', seed: 'seed', inputs: {}, coverage: tree && COVERAGE, head: null };
      const event = { type: 'run-started', ...fixed, plan, location, tree, time: this.now() } as const;
      this.oracle.recorded(event);
      const journal = Journal.create(this.disk, DIR, [event]);
      return this.drive(this.watch(new Recorder(initialState(DIR, event), journal, this.now, this.observer)));
    });
  }

  /** With a plan, it accepts the changes. */
  resume(plan?: Plan) {
    const name = plan ? `resume with ${JSON.stringify(plan.stages)}` : 'resume';
    return this.asOwner(name, (recorder) => this.resumeOwned(recorder, plan));
  }

  decide(decision: Decision, resume: boolean) {
    return this.asOwner(decision.kind, async (recorder) => {
      recorder.record(decisionEvent(recorder.state, decision));
      if (resume) return this.resumeOwned(recorder);
      recorder.flush();
      return summarize(recorder.state, 'interrupted');
    });
  }

  cancel() {
    return this.asOwner('cancel', async (recorder) => {
      recordCancel(recorder);
      return summarize(recorder.state, 'interrupted');
    });
  }

  rewind(target: Target) {
    return this.asOwner(`rewind ${JSON.stringify(target)}`, async (recorder) => {
      const { workspace, branch } = this.world.forOwner();
      await rewind(recorder, workspace, branch, rewindTo(recorder.state, target));
      const summary = summarize(recorder.state, 'interrupted');
      checkRewind(this.oracle, this.oracle.target, summary);
      this.checkBranch();
      return summary;
    });
  }

  /** Hands a message to the live owner. A sender whose owner fails is told nothing. */
  send(message: Message): void {
    this.machine.trace.push(`>> ${JSON.stringify(message)}`);
    const { instants } = this.oracle.history;
    const { length } = instants;
    const decides = message.type === 'decide';
    const answer = answerMessage({ owner: this.owner, world: this.world.forOwner() }, message);
    // The owner may record more before the answer arrives. It looks at the files before it records a decision.
    const atOnce = instants.length;
    const covered = () =>
      decides
        ? instants.findLastIndex(({ event }) => event.request === message.decision.request) + 1
        : atOnce;
    this.deciding ||= decides;
    answer
      .then(
        () => covered() > length && this.oracle.told(covered()),
        (error) => this.excuse(error),
      )
      .finally(() => {
        if (decides) this.deciding = false;
      });
  }

  /** Cuts the power while no command runs. */
  losePower(): void {
    this.machine.trace.push('!! power-loss');
    this.cutPower();
    this.look();
    if (this.state) auditEvents(this.oracle, this.disk, DIR);
    if (this.oracle.breach) throw this.oracle.breach;
  }

  private readonly now = () => this.machine.time;

  private readonly observer = ({ type }: RunEvent) => {
    if (this.machine.death) return;
    if (NEWS.includes(type)) this.oracle.told();
    if (type !== 'request-opened' || !this.owner) return;
    this.onRequest();
  };

  private resumeOwned(recorder: Recorder, plan?: Plan): Promise<RunSummary> {
    // Telling a person's edits from the run's own goes by real files' times, so the choice is made here.
    const compile = () => ({ plan, sources: [] });
    const options = { plan: plan ? 'accept' : 'pinned', files: 'restore', compile } as const;
    return resumeOwned(recorder, options, {
      finishRewinds: async () => {},
      withRunWorkspace: (_recorder, body) => body(this.world.forOwner().workspace),
      openStoppedRun: async ({ progress }, workspace) => ({
        directories: [openDirectory(workspace, progress.workspace)].filter(Boolean),
        stop: { time: this.stopped, unclean: false },
      }),
      drive: () => this.drive(recorder),
    });
  }

  private async drive(recorder: Recorder): Promise<RunSummary> {
    const { jobs } = this.scenario;
    if (jobs !== recorder.state.jobs) recorder.record({ type: 'jobs-set', jobs });
    const owner = new Owner(recorder, this.world.forOwner());
    this.owner = owner;
    // Messages are answered while the `start` hook runs, before the first decision.
    await this.machine.turn('start hook');
    const rest = await owner.drive();
    this.owner = undefined;
    recorder.record(rest);
    recorder.flush();
    if (rest.status !== 'cancelled') {
      checkKept(this.oracle, '', this.files.now, 'kept');
      this.checkBranch();
    }
    return summarize(recorder.state, 'running');
  }

  private checkBranch(): void {
    if (this.scenario.plan.checkpoint.files === 'commit') checkBranch(this.oracle, this.world.branch.log());
  }

  private asOwner(name: string, body: (recorder: Recorder) => Promise<RunSummary>) {
    const host = { disk: this.disk, now: this.now, lastActive: () => 0 };
    return this.process(name, () =>
      withRecorder(DIR, this.observer, (recorder) => body(this.watch(recorder)), host),
    );
  }

  /** Lets the oracle see each event as it is recorded. */
  private watch(recorder: Recorder): Recorder {
    const { oracle, machine } = this;
    if (recorder.state.length > oracle.history.instants.length) oracle.recorded({ type: 'run-interrupted' });
    const record = recorder.record.bind(recorder);
    recorder.record = (event) => {
      if (!machine.death) {
        machine.trace.push(
          `     ${event.type} ${event.stage ?? ''} ${event.status ?? event.failure?.message ?? ''}`,
        );
        oracle.recorded(event);
      }
      record(event);
    };
    this.recorder = recorder;
    return recorder;
  }

  /** Gives what the command printed, or undefined if a fault ended it. Throws if a promise was broken. */
  private async process(name: string, main: () => Promise<RunSummary>): Promise<RunSummary | undefined> {
    const { machine, oracle } = this;
    machine.trace.push(`$ ${name}`);
    const { length } = oracle.history.instants;
    const outcome = await machine.run(main);
    this.stopped = machine.time++;
    this.owner = undefined;
    this.deciding = false;
    oracle.worktrees.closeAll();
    if (outcome === 'hung') throw new Breach('rest', `${name} hangs`);
    if ('error' in outcome) this.excuse(outcome.error);
    const summary = 'value' in outcome && !machine.death ? outcome.value : undefined;
    if (summary && oracle.history.instants.length > length) oracle.told();
    if (machine.death === 'power-loss') this.cutPower();
    this.look();
    if (summary && this.state) auditState(oracle, this.recorder.state, this.state, length);
    if (oracle.breach) throw oracle.breach;
    return summary;
  }

  /** A command may fail only by dying, or by saying that the store cannot be written. */
  private excuse(error: unknown): void {
    const { death, erred } = this.machine;
    const said = erred && error instanceof PawlError && ['store-failed', 'disk-full'].includes(error.code);
    if (!death && !said) this.oracle.require(false, 'rest', `it threw ${(error as Error).stack}`);
  }

  private cutPower(): void {
    this.disk.losePower();
    this.fold = undefined;
  }

  private look(): void {
    try {
      if (this.fold) this.fold.catchUp();
      else if (this.disk.has(DIR)) this.fold = new Fold(DIR, this.disk);
      this.state = this.fold?.state;
    } catch (error) {
      throw this.oracle.breach ?? new Breach('journal', (error as Error).message);
    }
    auditLength(this.oracle, this.state?.length ?? 0);
  }
}
