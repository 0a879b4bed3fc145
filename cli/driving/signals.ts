const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm passes on a Ctrl-C that its child has already had, so one that follows at once is the same one. */
const DUPLICATE_MS = 1000;

/** The signal that cancels a run. A second Ctrl-C calls `leave`, which a run takes as a kill. */
export function cancelOnSignals(leave: () => never): AbortSignal {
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
