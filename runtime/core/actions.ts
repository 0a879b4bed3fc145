// What `decide` can ask for. Every expression in an action has already been evaluated.
import type { Fields } from '../../compiler/plan';
import type { Event, Tree } from './events';
import type { Restore } from './state';

export type Action = Recording | Act;

export interface Recording {
  type: 'record';
  event: Event;
}

/** An action that touches the world. A stage has one at a time, and it ends by recording an event. */
export type Act = { stage: string } & (
  | { type: 'snapshot' }
  | ({ type: 'restore'; protect: string[] } & Restore)
  | { type: 'delay'; since: number; ms: number }
  | { type: 'work'; job: Job; outputs: Fields }
  | { type: 'check'; job: Job; criterion: string; tree: Tree }
);

export type ActOf<T extends Act['type']> = Extract<Act, { type: T }>;

/** A command, with all that it is told about its attempt. */
export interface Job {
  run: string;
  stage: string;
  attempt: number;
  /** The attempt's folder. */
  dir: string;
  command: { argv: string[] } | { script: string; shell: string[] | null };
  env: Record<string, string>;
  /** Relative to the workspace. */
  cwd: string;
  timeoutMs: number | null;
  feedback: string;
}

export function record(event: Event): Recording {
  return { type: 'record', event };
}
