// How long Pawl waits for an agent that says nothing.
import { formatDuration, parseDuration } from '../../../compiler/values/duration';
import { after } from '../../system/timers';
import { AgentError } from './errors';

const OPENING_MS = 60_000;
const WORKING_MS = 15 * 60_000;

export class IdleTimeout {
  private heardAt = performance.now();

  /** `excused` says whether the agent has a reason to be silent, such as a tool that is running. */
  constructor(private readonly excused: () => boolean) {}

  heard(): void {
    this.heardAt = performance.now();
  }

  /** Rejects once the agent has been silent for too long. */
  async wait<T>(answer: Promise<T>, phase: 'opening' | 'working'): Promise<T> {
    const chosen = parseDuration(process.env.PAWL_AGENT_PATIENCE ?? '');
    const limit = chosen.ok ? chosen.value : phase === 'opening' ? OPENING_MS : WORKING_MS;
    const began = performance.now();
    let disarm = (): void => {};
    const silence = new Promise<never>((_resolve, reject) => {
      const look = (): void => {
        if (this.excused()) this.heard();
        // Chatter that never comes to an answer must not keep an opening alive.
        const left =
          (phase === 'opening' ? began : Math.max(began, this.heardAt)) + limit - performance.now();
        if (left > 0) disarm = after(left, look);
        else
          reject(
            new AgentError(
              `gave no answer for ${formatDuration(limit)}. Check that it works by itself, or allow longer with PAWL_AGENT_PATIENCE.`,
            ),
          );
      };
      look();
    });
    return Promise.race([answer, silence]).finally(() => disarm());
  }
}
