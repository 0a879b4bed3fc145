import type { Recorded, StageEvent } from '../events';
import type { StageState } from '../stage-state';
import type { Moment, Progress } from '../state';

export interface Context extends Pick<Moment, 'position' | 'clock'> {
  progress: Progress;
}

export type Handler<E extends StageEvent> = (node: StageState, event: Recorded<E>, context: Context) => void;

/** What each kind of event does to the stage that it names. */
export type Handlers = { [T in StageEvent['type']]: Handler<Extract<StageEvent, { type: T }>> };
