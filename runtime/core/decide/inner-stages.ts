// What all stages that have stages inside them share.
import { groupTimeLeftMs } from '../budget';
import type { Failure } from '../events';
import { feedbackAfter } from '../render/feedback';
import type { StageList } from '../stage-state';
import type { State } from '../state';

/** Whether another of the list's stages may start. */
export function hasRoom(state: State, list: StageList): boolean {
  const work = list.parent?.stage.work;
  const most = work?.kind === 'for-each' ? work.parallel : Number.POSITIVE_INFINITY;
  return list.stopped.size === 0 && list.running.size < most && groupTimeLeftMs(state, list) > 0;
}

/** Whether a list has come to its end: `done`, a failure for the stage that it is in, or not yet. */
export function outcomeOf(state: State, list: StageList): 'done' | Failure | undefined {
  if (list.remaining === 0) return 'done';
  // Where the whole run is failing, everything stays as it is, for a resume to go on from there.
  if (list.running.size > 0 || state.progress.stopped.size > 0) return undefined;
  const [stopped] = list.stopped;
  if (stopped) {
    const message = `Stage ${stopped.path} failed: ${stopped.failure?.message}`;
    return { kind: 'work', message, output: feedbackAfter(stopped, 'details') };
  }
  return groupTimeLeftMs(state, list) > 0
    ? undefined
    : { kind: 'work', message: 'Its stages ran out of time.' };
}
