import type { Failure } from '../../core/events';

/** The agent's last text, why there is none, or why its old conversation could not be continued. */
export type TurnResult = { reply: string } | { failure: Failure } | { lost: string };
