// Takes up a run again. Until every check here has passed, nothing is written.
import { findWorkspace, withClaim } from './claim';
import { recover } from './core/recover';
import { guardEdits } from './edits';
import { asOwner } from './ownership';
import { summarize } from './reading/summarize';
import type { Recorder } from './recorder';
import { type Replan, replan } from './replan';
import { resolveLocation } from './store/location';
import type { RunSummary } from './summary';
import { drive, type RunOptions } from './tenure';
import { readHead } from './workspace/repository';

export interface ResumeOptions extends RunOptions, Replan {
  /** What to do where a restore would undo changes made after the run stopped. */
  files?: 'restore' | 'keep';
}

/** Returns when the run has come to rest. */
export function resumeRun(dir: string, options: ResumeOptions): Promise<RunSummary> {
  return asOwner(dir, options.observer, (recorder) => takeUp(recorder, options));
}

export async function takeUp(recorder: Recorder, options: ResumeOptions): Promise<RunSummary> {
  const { state } = recorder;
  if (state.rest?.status === 'passed') return summarize(state, 'interrupted');
  const replanned = replan(recorder, options);
  if (state.rest?.status === 'waiting' && !state.rest.decided && !replanned)
    return summarize(state, 'interrupted');

  const workspace = findWorkspace(resolveLocation(state.dir, state.location).workspace);
  return withClaim(state.dir, workspace, state.coverage, async (claim) => {
    for (const event of recover(state)) recorder.record(event);
    if (claim.files) await guardEdits(recorder, workspace, claim.files, options.files);
    const head = claim.files && workspace.repository ? await readHead(workspace.repository) : null;
    recorder.record({ type: 'run-resumed', head });
    return drive(recorder, claim, { ...options, resumed: true });
  });
}
