import type { RunStatus } from '../runtime/summary';

export const EXIT = {
  ok: 0,
  failed: 1,
  refused: 2,
  waiting: 3,
  busy: 4,
  store: 5,
  unexpected: 70,
  cancelled: 130,
} as const;

/** The exit code after driving a run. It is `running` when a decision was handed to the run's live owner. */
export const EXIT_OF_STATUS: Record<RunStatus, number> = {
  passed: EXIT.ok,
  running: EXIT.ok,
  failed: EXIT.failed,
  interrupted: EXIT.failed,
  waiting: EXIT.waiting,
  paused: EXIT.waiting,
  cancelled: EXIT.cancelled,
};
