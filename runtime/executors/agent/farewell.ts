import type { Streams } from '../../processes/launch';
import { sleep } from '../../processes/sleep';

/** Time for an agent to save its conversation, since some never leave by themselves. */
const FAREWELL_MS = 1000;

/** Once the talk is over, however it ended, closes the agent's input, and then has it ended through `over`. */
export async function seeOff(
  talk: Promise<unknown>,
  { stdin }: Streams,
  over: AbortController,
): Promise<void> {
  await Promise.allSettled([talk]);
  stdin.end();
  await sleep(FAREWELL_MS, over.signal);
  over.abort();
}
