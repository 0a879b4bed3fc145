// Gives a working agent a person's message, whoever owns the run.

import { problem } from '../errors';
import type { Recorder } from '../owner/recorder';
import { ownOrSend } from '../owner/run-lock';
import { messageEvent, type Telling } from '../owner/told-messages';
import { Fold } from '../reading/fold';
import { readRun } from '../reading/runs';
import { summarize } from '../reading/summarize';
import { ownFolder } from '../store/layout';
import type { RunSummary } from '../summary';
import { isInside } from './record-decision';
import { opener } from './sharing/opener';

export async function tellAgent(
  found: string,
  given: Telling,
  remote?: string,
): Promise<{ run: RunSummary; stage: string }> {
  const { state } = new Fold(found);
  const dir = ownFolder(found);
  // An agent would take its own words, or another's, for a person's.
  if (isInside(dir, state.id)) throw problem('own-run', { run: state.id });
  // Named now, so that a message that loses a race cannot go to the next stage's agent.
  const { stage } = messageEvent(state, given);
  const telling = { message: given.message, stage };
  const record = async (recorder: Recorder): Promise<RunSummary> => {
    recorder.record(messageEvent(recorder.state, telling));
    recorder.flush();
    return summarize(recorder.state, 'interrupted');
  };
  const run = await ownOrSend(
    dir,
    { type: 'tell', telling },
    undefined,
    record,
    opener(found, { remote, leavesFiles: true }),
  );
  return { run: run ?? readRun(dir), stage };
}
