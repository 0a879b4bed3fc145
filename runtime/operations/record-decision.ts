// Records a person's decision, whoever owns the run.

import { problem } from '../errors';
import { type Decision, decisionEvent, requestFor } from '../owner/person-decisions';
import { ownOrSend } from '../owner/run-lock';
import { Fold } from '../reading/fold';
import { readRun } from '../reading/runs';
import { summarize } from '../reading/summarize';
import { descendsFromWork } from '../runner/processes/descent';
import { realPath } from '../store/find-store';
import { ownFolder } from '../store/layout';
import type { RunSummary } from '../summary';
import { type ResumeOptions, resumeOwned } from './resume';
import { opener } from './sharing/opener';

export type { Decision };

/** Then continues the run, unless `resume` is false or another process is doing so. */
export async function decideRun(
  dir: string,
  given: Decision,
  options: ResumeOptions & { resume: boolean },
): Promise<RunSummary> {
  const { status } = readRun(dir);
  const { state } = new Fold(dir);
  if (isInside(ownFolder(dir), state.id)) throw problem('own-run', { run: state.id });
  // Named now, so that a decision that loses a race cannot land on the next attempt's request.
  const decision = { ...given, request: requestFor(state, given, status).id };

  const summary = await ownOrSend(
    ownFolder(dir),
    { type: 'decide', decision, files: options.files, reviewed: options.approved?.reviewed },
    options.observer,
    async (recorder) => {
      recorder.record(decisionEvent(recorder.state, decision));
      if (options.resume) return resumeOwned(recorder, options);
      recorder.flush();
      return summarize(recorder.state, 'interrupted');
    },
    opener(dir, { ...options, decision, leavesFiles: !options.resume, discard: options.files === 'restore' }),
  );
  return summary ?? readRun(ownFolder(dir));
}

/** A run in another store may have the same id. */
export function isInside(dir: string, id: string): boolean {
  const { PAWL_RUN_ID, PAWL_RUN_DIR = dir } = process.env;
  return (PAWL_RUN_ID === id && realPath(PAWL_RUN_DIR) === realPath(dir)) || descendsFromWork(dir);
}
