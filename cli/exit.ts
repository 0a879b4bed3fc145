// How a command ends: its exit codes, and the signals that cancel it.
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

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm forwards a Ctrl-C that its child already got, so a second one within this time is a duplicate. */
const DUPLICATE_MS = 1000;

/** An AbortSignal that fires on Ctrl-C, SIGTERM or SIGHUP. A second Ctrl-C calls `leave`, to exit at once. */
export function cancelOnSignals(leave: () => never = () => process.exit(EXIT.cancelled)): AbortSignal {
  const controller = new AbortController();
  let first: number | undefined;
  for (const name of SIGNALS) {
    process.on(name, () => {
      first ??= Date.now();
      if (name === 'SIGINT' && Date.now() - first > DUPLICATE_MS) leave();
      controller.abort();
    });
  }
  return controller.signal;
}
