import { EXIT } from '../exit';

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
