// Pawl's commands on a simulated run.

import type { Plan } from '../../compiler/plan';
import { initialState } from '../../runtime/core/apply/run-events';
import type { Recorded } from '../../runtime/core/events';
import type { State } from '../../runtime/core/state';
import { replayAs } from '../../runtime/operations/fork';
import { inheritEffects } from '../../runtime/operations/inherited-effects';
import { recordCancel } from '../../runtime/operations/pause-and-cancel';
import { resumeOwned } from '../../runtime/operations/resume';
import {
  checkManualEdits,
  checkRewind as checkRewindEdits,
  type StoppedRun,
} from '../../runtime/operations/resuming/manual-edits';
import type { Redoing } from '../../runtime/operations/resuming/redo';
import { completeRewind, rewind, rewindTo, type Target } from '../../runtime/operations/rewind';
import { Family } from '../../runtime/owner/family';
import { openDirectory } from '../../runtime/owner/files/edits';
import type { FilesChoice } from '../../runtime/owner/files/shown-files';
import { syncWorkspace } from '../../runtime/owner/files/sync-files';
import { answerMessage, type Message } from '../../runtime/owner/mailbox/messages';
import { Owner } from '../../runtime/owner/owner';
import { type Decision, decisionEvent } from '../../runtime/owner/person-decisions';
import { Recorder } from '../../runtime/owner/recorder';
import { withRecorder } from '../../runtime/owner/run-lock';
import { Fold } from '../../runtime/reading/fold';
import { summarize } from '../../runtime/reading/summarize';
import { Journal } from '../../runtime/store/journal';
import type { RunSummary } from '../../runtime/summary';
import { FIRST_FILES } from './files';
import { checkBranch, checkKept, checkRewind, checkWorksCommits } from './keeping';
import { Run } from './run';

const COVERAGE = { nested: [] } as State['coverage'];
const LOCATION = { workspace: '/workspace', pipeline: 'pipeline.yaml', sources: [] };
const IN_WORKTREE = { ...LOCATION, worktree: { path: '/worktree', root: '' } };

export class Pawl extends Run {
  /** For a run that works in a worktree of its own. */
  hasWorktree = false;

  status(): RunSummary {
    return summarize(this.state, 'interrupted');
  }

  run() {
    return this.process('run', async () => {
      const { plan } = this.scenario;
      const tree = (await this.world.runner(this.files).files?.snapshot()) ?? null;
      const location = this.scenario.worktree ? IN_WORKTREE : LOCATION;
      const fixed = { id: 'run', seed: 'seed', inputs: {}, coverage: tree && COVERAGE, head: null };
      const event = { type: 'run-started', ...fixed, plan, location, tree, time: this.now() } as const;
      this.oracle.recorded(event);
      const journal = Journal.create(this.disk, this.dir, [event]);
      const recorder = this.watch(
        new Recorder(initialState(this.dir, event), journal, this.now, this.observer),
      );
      await this.provideWorktree(recorder);
      return this.drive(recorder);
    });
  }

  /** Makes this run a fork of another. A fault may leave it unmade. */
  forkFrom(parent: Pawl, target: Target) {
    return this.process(`fork ${JSON.stringify(target)}`, async () => {
      const { oracle, disk, dir, id, now } = this;
      const inherited: Recorded[] = [];
      const { state: original } = new Fold(parent.dir, disk, (event) => inherited.push(event));
      const { state, events, add } = replayAs(dir, id, IN_WORKTREE, inherited, now);
      oracle.inherit(parent.oracle, events);
      for (const event of [
        { type: 'run-forked', parent: parent.id, seed: id, inputs: {} },
        rewindTo(original, target),
      ]) {
        oracle.recorded(event);
        add(event);
      }
      const recorder = this.watch(new Recorder(state, Journal.create(disk, dir, events), now, this.observer));
      const rebuilt = await this.provideWorktree(recorder);
      await checkManualEdits(recorder, this.openStopped(state, rebuilt), undefined);
      const { workspace, branch } = this.world.forOwner(state);
      this.stamp.start();
      await completeRewind(recorder, workspace, branch);
      return this.rewound(state);
    });
  }

  /** With a plan, it accepts the changes. */
  resume(files?: FilesChoice, plan?: Plan, asked?: Redoing) {
    const name = plan
      ? `resume with ${JSON.stringify(plan.stages)}`
      : `resume${asked ? ` ${JSON.stringify(asked)}` : ''}`;
    return this.asOwner(`${name} ${files ?? ''}`, (recorder) =>
      this.resumeOwned(recorder, files, plan, asked),
    );
  }

  decide(decision: Decision, resume: boolean, files?: FilesChoice) {
    return this.asOwner(`${decision.kind} ${files ?? ''}`, async (recorder) => {
      recorder.record(decisionEvent(recorder.state, decision));
      if (resume) return this.resumeOwned(recorder, files);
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

  rewind(target: Target, files?: FilesChoice) {
    return this.asOwner(`rewind ${JSON.stringify(target)} ${files ?? ''}`, async (recorder) => {
      const { workspace, branch } = this.world.forOwner(recorder.state);
      const event = rewindTo(recorder.state, target);
      const rebuilt = await this.provideWorktree(recorder);
      await checkRewindEdits(recorder, this.openStopped(recorder.state, rebuilt), event, files === 'restore');
      this.stamp.start();
      await rewind(recorder, workspace, branch, event);
      return this.rewound(recorder.state);
    });
  }

  /** Hands a message to the live owner. A sender whose owner fails is told nothing. */
  send(message: Message): void {
    this.machine.trace.push(`>> ${JSON.stringify(message)}`);
    const { instants } = this.oracle.history;
    const { length } = instants;
    const decides = message.type === 'decide';
    const { owner } = this;
    const { state } = owner.recorder;
    const headMovedAfter = this.headMovedAfter(state);
    if (decides) this.refusal = undefined;
    const answer = answerMessage({ owner, world: this.world.forOwner(state), headMovedAfter }, message);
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

  private resumeOwned(
    recorder: Recorder,
    files: FilesChoice,
    plan?: Plan,
    asked?: Redoing,
  ): Promise<RunSummary> {
    const { disk, claims, runs } = this.store;
    const compile = () => ({ plan, sources: [] });
    return resumeOwned(
      recorder,
      { plan: plan ? 'accept' : 'pinned', files, compile, ...asked },
      {
        finishRewinds: async () => {},
        withRunWorkspace: async (_recorder, body) =>
          body({ ...this.world.runner(this.files), rebuilt: await this.provideWorktree(recorder) }),
        inheritEffects: () =>
          inheritEffects(recorder, { disk, claims, ids: runs.flatMap(({ id, state }) => (state ? id : [])) }),
        openStoppedRun: async (state, { rebuilt }) => this.openStopped(state, rebuilt),
        drive: () => this.drive(recorder),
      },
    );
  }

  /** Says whether it had to build one. */
  private async provideWorktree(recorder: Recorder): Promise<boolean> {
    const { location } = recorder.state;
    if (!location.worktree || this.hasWorktree) return false;
    recorder.record({ type: 'workspace-replaced', location });
    recorder.flush();
    if (!this.stamp.read().unclean) this.stamp.start();
    await this.machine.turn('build the worktree');
    this.files.clear();
    const first = { ...FIRST_FILES, ...this.scenario.project };
    for (const path in first) this.files.write(path, first[path]);
    this.hasWorktree = true;
    this.stamp.stop();
    return true;
  }

  private openStopped(state: State, rebuilt: boolean): StoppedRun {
    const { world, oracle } = this;
    const directories = [
      !rebuilt && openDirectory(world.runner(this.files), state.progress.workspace),
      ...oracle.worktrees
        .waiting(state)
        .map(({ node, files }) => openDirectory(world.runner(files), node.directory)),
    ].filter(Boolean);
    return { directories, stop: this.stamp.read(), headMovedAfter: this.headMovedAfter(state) };
  }

  private headMovedAfter({ ownedSince }: State) {
    return async (time: number) => this.checkout.headMovedAt > Math.max(time, ownedSince);
  }

  private async drive(recorder: Recorder): Promise<RunSummary> {
    const { jobs } = this.scenario;
    if (jobs !== recorder.state.jobs) recorder.record({ type: 'jobs-set', jobs });
    this.stamp.start();
    const { state } = recorder;
    const world = { ...this.world.forOwner(state), family: new Family(state, this.store.claims) };
    const owner = new Owner(recorder, world);
    this.owner = owner;
    // Messages are answered while the `start` hook runs, before the first decision.
    await this.machine.turn('start hook');
    const rest = await owner.drive();
    this.owner = undefined;
    this.oracle.worktrees.sweep(recorder.state);
    await syncWorkspace(state, world.workspace.files);
    recorder.record(rest);
    recorder.flush();
    if (rest.status !== 'cancelled') {
      checkKept(this.oracle, '', this.files.now, 'kept');
      this.oracle.edits.checkInPlace();
      this.checkBranch(state);
    }
    return summarize(recorder.state, 'running');
  }

  private rewound(state: State): RunSummary {
    const summary = summarize(state, 'interrupted');
    this.oracle.edits.checkInPlace();
    checkRewind(this.oracle, this.oracle.target, summary);
    this.checkBranch(state);
    return summary;
  }

  private checkBranch({ location, rest }: State): void {
    const log = this.world.branch.log();
    const byStages = log.filter(({ stage }) => stage !== null);
    if (this.scenario.plan.checkpoint.files === 'commit') checkBranch(this.oracle, byStages);
    else if (location.worktree) checkWorksCommits(this.oracle, byStages);
    if (location.worktree && rest?.status === 'passed')
      checkKept(this.oracle, '', log.at(-1)?.files ?? {}, 'branch');
  }

  private asOwner(name: string, body: (recorder: Recorder) => Promise<RunSummary>) {
    const host = { disk: this.disk, now: this.now, lastActive: () => 0 };
    return this.process(name, () =>
      withRecorder(this.dir, this.observer, (recorder) => body(this.watch(recorder)), host),
    );
  }
}
