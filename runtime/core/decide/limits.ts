// Waiting for an agent's limit to pass. It uses no attempt, and no running time while nothing else goes on.

import { type Act, type Next, type Recording, record, WAIT } from '../actions';
import type { StageEvent } from '../events';
import { awaitedLimit } from '../limits';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { awaitsLimitedRecheck } from './recheck';

export function waitOutLimit(state: State, node: StageState): Next | undefined {
  const awaited = awaitedLimit(node);
  if (!awaited) return undefined;
  // A run that has failed says so now, and not after hours.
  if (state.pausing || state.progress.stopped.size > 0) return WAIT;
  return { type: 'wait-out', stage: node.path, agent: awaited.waitFor.name, until: awaited.limit.retryAt };
}

/** `busy` are the stages that have an act going on. */
export function stopClockIfOnlyWaiting(
  state: State,
  busy: Pick<ReadonlySet<string | null>, 'has' | 'size'>,
  starting: Act[],
): Recording | undefined {
  const { clock, progress } = state;
  if (clock.stopped || busy.size + starting.length === 0) return undefined;
  if (starting.some(({ type }) => type !== 'wait-out')) return undefined;
  let waiting = 0;
  for (const node of progress.running)
    if (busy.has(node.path) && (awaitedLimit(node) || awaitsLimitedRecheck(state, node))) waiting++;
  return waiting === busy.size ? record({ type: 'clock-stopped' }) : undefined;
}

/** A wait outlasts a kill. A person who stopped the run may have lifted the limit, so their resume tries at once. */
export function endWaits({ rest, progress }: State): StageEvent[] {
  return [...(rest ? progress.running : [])].flatMap((node) => {
    const agent = awaitedLimit(node)?.waitFor.name;
    return agent === undefined ? [] : { type: 'limit-waited', stage: node.path, agent };
  });
}

/** Whether nothing but agents' limits made the run fail. */
export function stoppedByLimit({ rest, progress: { stopped } }: State): boolean {
  if (rest?.limit) return true;
  return rest?.status === 'failed' && stopped.size > 0 && [...stopped].every(({ failure }) => failure?.limit);
}
