import type { Request } from '../summary';
import type { State } from './state';

/** What the run needs from people. One that was halted needs nothing until it is resumed. */
export function openRequests(state: State): Request[] {
  if (state.halt) return [];
  return [...state.progress.running].flatMap((node) => node.attempt?.request?.shown ?? []);
}
