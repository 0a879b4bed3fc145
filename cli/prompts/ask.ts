// Questions on a terminal. Each gives null if the user backs out, or if the signal is aborted.
import { select, text } from '@clack/prompts';
import { inert } from '../terminal/text';

/** The library leaves its listener on the signal, so each prompt gets a signal of its own. */
async function prompt(
  outer: AbortSignal | undefined,
  ask: (signal: AbortSignal) => Promise<string | symbol>,
): Promise<string | null> {
  if (outer?.aborted) return null;
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  outer?.addEventListener('abort', abort);
  // Ctrl-D closes the library's reader and settles nothing, which would end the process in silence.
  process.once('beforeExit', abort);
  const answer = await ask(controller.signal);
  process.off('beforeExit', abort);
  outer?.removeEventListener('abort', abort);
  return typeof answer === 'symbol' ? null : answer;
}

/** `labels` maps each value to its text, in order. */
export function choose(
  message: string,
  labels: Map<string, string>,
  signal?: AbortSignal,
  initialValue?: string,
): Promise<string | null> {
  const options = [...labels].map(([value, label]) => ({ value, label: inert(label) }));
  return prompt(signal, (own) =>
    select<string>({ message: inert(message), options, initialValue, signal: own }),
  );
}

/** `problem` says what is wrong with an answer, if anything. An empty answer is the `fallback`. */
export function type(
  message: string,
  problem: (answer: string) => string | null,
  signal?: AbortSignal,
  fallback = '',
): Promise<string | null> {
  const validate = (answer: string | undefined): string | undefined =>
    inert(problem(answer || fallback) ?? '') || undefined;
  return prompt(signal, async (own) => {
    const answer = await text({
      message: inert(message),
      placeholder: inert(fallback),
      validate,
      signal: own,
    });
    return answer || fallback;
  });
}
