// Takes up a run again. Until every check here has passed, nothing is written.

import { recover } from '../core/decide/resume';
import { same } from '../core/plan-diff';
import type { State } from '../core/state';
import { problem } from '../errors';
import { readHead } from '../git/repository';
import { drive, payStopHook, type RunOptions } from '../owner/drive-run';
import type { Recorder } from '../owner/recorder';
import { asOwner } from '../owner/run-lock';
import { sharedWorkspace, withRunClaim } from '../owner/workspace-lock';
import { summarize } from '../reading/summarize';
import type { RunSummary } from '../summary';
import { changeInputs, checkUntil, type Given } from './arguments';
import { inheritEffects } from './inherited-effects';
import { guardEdits } from './manual-edits';
import { checkEngine, checkSecrets } from './preflight';
import { type Replan, replan } from './replan';
import { settleWorkspace } from './rewind';

export interface ResumeOptions extends RunOptions, Replan {
  /** What to do where a restore would undo changes made after the run stopped. */
  files?: 'restore' | 'keep';
  /** Inputs that the caller takes the run to have. It is refused if they differ. */
  inputs?: Given;
  /** Whether the caller takes the run to have a worktree of its own. It is refused if it has none. */
  worktree?: boolean;
}

/** Returns when the run has come to rest. */
export function resumeRun(dir: string, options: ResumeOptions): Promise<RunSummary> {
  return asOwner(dir, options.observer, (recorder) => takeUp(recorder, options));
}

/** `real` is what touches the workspace and starts processes. A simulation gives its own. */
export async function takeUp(
  recorder: Recorder,
  options: ResumeOptions,
  real = { settle, withRunClaim, drive },
): Promise<RunSummary> {
  const { state } = recorder;
  if (options.inputs) checkSameInputs(state, options.inputs);
  if (options.worktree && !state.location.worktree) throw problem('no-worktree', { run: state.id });
  if (state.rest?.status === 'passed') return summarize(state, 'interrupted');
  const replanned = replan(recorder, options);
  if (options.until !== undefined) checkUntil(state, options.until);
  const idle = state.rest?.status === 'waiting' && !state.rest.decided;
  if (idle && !replanned && options.until === undefined && options.jobs === undefined) {
    await payStopHook(recorder, 'interrupted');
    return summarize(state, 'interrupted');
  }
  checkSecrets(state.plan);
  await real.settle(state, options);

  return real.withRunClaim(recorder, async (claim) => {
    inheritEffects(recorder);
    for (const event of recover(state)) recorder.record(event);
    await checkEngine(state.plan.stages, state.progress);
    await guardEdits(recorder, claim, options.files);
    const head = claim.files && claim.repository ? await readHead(claim.repository) : null;
    recorder.record({ type: 'run-resumed', head });
    return real.drive(recorder, claim, { ...options, resumed: true });
  });
}

function settle(state: State, { observer }: RunOptions): Promise<void> {
  return settleWorkspace(state.dir, sharedWorkspace(state), observer);
}

function checkSameInputs(state: State, given: Given): void {
  const { id, inputs } = state;
  const sealed = changeInputs(state, given);
  const names = Object.keys(sealed).filter((name) => !same(sealed[name], inputs[name]));
  if (names.length > 0) throw problem('other-inputs', { run: id, names });
}
