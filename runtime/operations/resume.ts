// Takes up a run again. Until every check here has passed, nothing is written.

import { recover } from '../core/decide/resume';
import { same } from '../core/plan-diff';
import { openRequests, type State } from '../core/state';
import { problem } from '../errors';
import { readHead } from '../git/repository/repository';
import { drive, type RunOptions, runPendingStopHook } from '../owner/drive-run';
import type { FilesChoice, Reviewed } from '../owner/files/shown-files';
import type { Recorder } from '../owner/recorder';
import { recordInterruptedGitUse } from '../owner/repository/git-watch';
import { asOwner } from '../owner/run-lock';
import { sharedWorkspace, withRunWorkspace } from '../owner/workspace-lock';
import { summarize } from '../reading/summarize';
import { envFilesOf } from '../runner/secrets/env-files';
import { ownFolder } from '../store/layout';
import type { RunSummary } from '../summary';
import { changeInputs, checkUntil, type Given } from './arguments';
import { inheritEffects } from './inherited-effects';
import { checkManualEdits, openStoppedRun } from './resuming/manual-edits';
import { giveNote, orderRedo, type Redoing, warnOfUnreadNote } from './resuming/redo';
import { type Replan, replan } from './resuming/replan';
import { finishOtherRewind } from './rewind';
import { opener } from './sharing/opener';
import { checkEngine, checkSecrets, checkWorkers } from './starting/preflight';

export interface ResumeOptions extends RunOptions, Replan, Redoing {
  /** What to do where a restore would undo changes made after the run stopped. */
  files?: FilesChoice;
  /** The files that the approval of this request is of. It is refused if they have changed. */
  approved?: { request: string; reviewed: Reviewed };
  /** Inputs that the caller takes the run to have. It is refused if they differ. */
  inputs?: Given;
  /** Whether the caller takes the run to have a worktree of its own. It is refused if it has none. */
  worktree?: boolean;
}

/** Returns when the run has come to rest. */
export function resumeRun(dir: string, options: ResumeOptions): Promise<RunSummary> {
  const open = opener(dir, { ...options, discard: options.files === 'restore' });
  return asOwner(ownFolder(dir), options.observer, (recorder) => resumeOwned(recorder, options), open);
}

/** `real` is what touches the workspace and starts processes. A simulation gives its own. */
export async function resumeOwned(
  recorder: Recorder,
  options: ResumeOptions,
  real = { finishRewinds, withRunWorkspace, inheritEffects, openStoppedRun, drive },
): Promise<RunSummary> {
  const { state } = recorder;
  const decided = state.newDecisions;
  if (options.inputs) checkSameInputs(state, options.inputs);
  if (options.worktree && !state.location.worktree) throw problem('no-worktree', { run: state.id });
  if (options.worktree === false && state.location.worktree) throw problem('has-worktree', { run: state.id });
  const { message } = options;
  // Before a new plan, which would start a loop that has failed afresh, with the instances that passed.
  const redone = orderRedo(recorder, options);
  if (state.rest?.status === 'passed' && message !== undefined)
    throw problem('no-attempt-to-come', { run: state.id });
  if (state.rest?.status === 'passed') return summarize(state, 'interrupted');
  const replanned = replan(recorder, options);
  if (options.until !== undefined) checkUntil(state, options.until);
  // A new plan may have dropped the last request, in a resume that was then killed.
  const idle = state.rest?.status === 'waiting' && !state.rest.decided && openRequests(state).length > 0;
  if (idle && !replanned && [options.until, options.jobs, message].every((each) => each === undefined)) {
    await runPendingStopHook(recorder, 'interrupted');
    return summarize(state, 'interrupted');
  }
  checkSecrets(state.plan, envFilesOf(state));
  await checkWorkers(state.plan, recorder.share?.remote.name);
  await real.finishRewinds(state, options);

  return real.withRunWorkspace(recorder, async (locked) => {
    await recordInterruptedGitUse(recorder, locked.repository);
    real.inheritEffects(recorder);
    const given = { keepFiles: options.files === 'keep', note: message !== undefined && !redone };
    for (const event of recover(state, given)) recorder.record(event);
    const noted = message === undefined ? [] : giveNote(recorder, message, redone);
    await checkEngine(state.plan.stages, state.progress);
    const decisions = decided.flatMap(({ stage, request, ruling }) => {
      const node = state.progress.byPath.get(stage);
      const reviewed = request === options.approved?.request ? options.approved.reviewed : undefined;
      return node?.attempt ? { node, kind: ruling.kind, reviewed } : [];
    });
    await checkManualEdits(recorder, await real.openStoppedRun(state, locked), options.files, decisions);
    const head = locked.files && locked.repository ? await readHead(locked.repository) : null;
    recorder.record({ type: 'run-resumed', keys: { scheme: state.keyScheme, dir: state.dir }, head });
    const run = await real.drive(recorder, locked, { ...options, resumed: true });
    warnOfUnreadNote(recorder, noted);
    return run;
  });
}

function finishRewinds(state: State, { observer }: RunOptions): Promise<void> {
  return finishOtherRewind(state.dir, sharedWorkspace(state), observer);
}

function checkSameInputs(state: State, given: Given): void {
  const { id } = state;
  // An older Pawl left numbers unsealed.
  const inputs = changeInputs(state);
  const sealed = changeInputs(state, given);
  const names = Object.keys(sealed).filter((name) => !same(sealed[name], inputs[name]));
  if (names.length > 0) throw problem('other-inputs', { run: id, names });
}
