import type { Request } from '../summary';
import type { State } from './state';

/** What the run needs from people. A cancelled run needs nothing until it is resumed. */
export function openRequests(state: State): Request[] {
  if (state.cancelling) return [];
  return [...state.progress.list.running].flatMap((node) => node.attempt?.request ?? []);
}
