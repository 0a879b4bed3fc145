// Turns the request to end, which is SIGTERM, into a signal that code can listen to.

/** Less than the owner's own grace, after which it kills. */
const TIDY_MS = 1000;

export function watchForEnd(): AbortSignal {
  const controller = new AbortController();
  if (!process.env.PAWL_CALLER) return controller.signal;
  // First in line, so that it can count the listeners that remove themselves.
  process.prependOnceListener('SIGTERM', () => {
    // A listener takes away the default, which is to die. A program with one of its own has chosen that.
    if (process.listenerCount('SIGTERM') === 0) {
      const die = (): void => void process.kill(process.pid, 'SIGTERM');
      setTimeout(die, TIDY_MS).unref();
      process.once('beforeExit', die);
    }
    controller.abort();
  });
  return controller.signal;
}
