// What running work can ask of its owner. `pawl/stage` may be another version, so these only ever grow.
import type { Fields, Json } from '../../compiler/plan';
import type { Usage } from '../summary';

/** A step is known by its name and its action. */
export interface StepCall {
  name: string;
  action: Json;
  once: boolean;
}

export type SavedState = { state: Json; position: string | null };

export type Call =
  /** Answered with the `{ value }` to replay, or with the idempotency `{ key }` to run it under. */
  | ({ type: 'step-begin' } & StepCall)
  | ({ type: 'step-end'; value: Json } & StepCall)
  | ({ type: 'step-failed' } & StepCall)
  /** Answered with the saved state, or null. */
  | { type: 'state-get' }
  | { type: 'state-set'; state: Json; position: string | null }
  /** Answered with the values that a person gave. */
  | { type: 'ask'; key: string; message: string; fields: Fields }
  | { type: 'give-up'; message: string }
  | { type: 'usage'; usage: Usage };
