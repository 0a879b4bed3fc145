// Gives a working agent a person's message, whoever owns the run.

import { problem } from '../errors';
import { ownOrSend } from '../owner/run-lock';
import { messageEvent, type Telling } from '../owner/told-messages';
import { Fold } from '../reading/fold';
import { readRun } from '../reading/runs';
import type { RunSummary } from '../summary';
import { isInside } from './record-decision';

export async function tellAgent(dir: string, given: Telling): Promise<{ run: RunSummary; stage: string }> {
  const { state } = new Fold(dir);
  // An agent would take its own words, or another's, for a person's.
  if (isInside(dir, state.id)) throw problem('own-run', { run: state.id });
  // Named now, so that a message that loses a race cannot go to the next stage's agent.
  const { stage } = messageEvent(state, given);
  const telling = { message: given.message, stage };
  await ownOrSend(dir, { type: 'tell', telling }, undefined, async (recorder) => {
    recorder.record(messageEvent(recorder.state, telling));
    recorder.flush();
    return telling;
  });
  return { run: readRun(dir), stage };
}
