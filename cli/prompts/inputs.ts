import { select, text } from '@clack/prompts';
import type { Field, Fields } from '../../compiler/plan';
import { valueText } from '../../compiler/reporting/wording';
import { parseField } from '../../compiler/values/fields';
import { escapeControls } from '../terminal/safe-text';
import { oneLine } from '../views/text';

// Questions on a terminal. Each gives null if the user backs out, or if the signal is aborted.

/** Clack never removes its listener from a signal, so each prompt gets a signal of its own. */
async function prompt(
  outer: AbortSignal | undefined,
  ask: (signal: AbortSignal) => Promise<string | symbol>,
): Promise<string | null> {
  if (outer?.aborted) return null;
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  outer?.addEventListener('abort', abort);
  // On Ctrl-D Clack's promise never settles, so the process would exit in silence.
  process.once('beforeExit', abort);
  const answer = await ask(controller.signal);
  process.off('beforeExit', abort);
  outer?.removeEventListener('abort', abort);
  return typeof answer === 'symbol' ? null : answer;
}

export function choose(
  message: string,
  labels: [value: string, label: string][],
  signal?: AbortSignal,
  initialValue?: string,
): Promise<string | null> {
  const options = labels.map(([value, label]) => ({ value, label: escapeControls(label) }));
  return prompt(signal, (own) =>
    select<string>({ message: escapeControls(message), options, initialValue, signal: own }),
  );
}

/** `problem` says what is wrong with an answer, if anything. An empty answer is the `fallback`. */
export function askText(
  message: string,
  problem: (answer: string) => string | null,
  signal?: AbortSignal,
  fallback = '',
): Promise<string | null> {
  const validate = (answer: string | undefined): string | undefined =>
    escapeControls(problem(answer || fallback) ?? '') || undefined;
  return prompt(signal, async (own) => {
    const answer = await text({
      message: escapeControls(message),
      placeholder: escapeControls(fallback),
      validate,
      signal: own,
    });
    return answer || fallback;
  });
}

function askField(name: string, field: Field, signal?: AbortSignal): Promise<string | null> {
  const title = field.description ? `${name}: ${oneLine(field.description)}` : name;
  const fallback = field.default === undefined ? undefined : valueText(field.default);
  const values = (field.enum ?? (field.type === 'boolean' ? [true, false] : null))?.map(valueText);
  if (values) return choose(title, [...new Map(values.map((value) => [value, value]))], signal, fallback);
  const problem = (answer: string): string | null => {
    const parsed = parseField(field, answer);
    return parsed.ok ? null : parsed.message;
  };
  return askText(field.type === 'string' ? title : `${title} (${field.type})`, problem, signal, fallback);
}

/** The text of each field, as `-i` would give it. Null if the user backs out. */
export async function askFields(
  fields: Fields,
  signal?: AbortSignal,
): Promise<Record<string, string> | null> {
  const answers: [string, string][] = [];
  for (const [name, field] of Object.entries(fields)) {
    const answer = await askField(name, field, signal);
    if (answer === null) return null;
    answers.push([name, answer]);
  }
  return Object.fromEntries(answers);
}
