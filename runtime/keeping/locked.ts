// Working on a run's folder without driving the run.
import { basename } from 'node:path';
import type { Event, Recorded } from '../core/events';
import type { State } from '../core/state';
import { problem } from '../errors';
import { tryLocked } from '../ownership';

export async function whileLocked<T extends object>(dir: string, body: () => Promise<T>): Promise<T> {
  const result = await tryLocked(dir, body);
  if (!result) throw problem('run-busy', { run: basename(dir) });
  return result;
}

/** The record of an event from outside the run. The time since its last owner is not running time. */
export function afterLastOwner(state: State, event: Event): Recorded[] {
  const events: Event[] = state.rest ? [event] : [{ type: 'run-interrupted', at: state.updated }, event];
  return events.map((each) => ({ ...each, time: Date.now() }));
}
