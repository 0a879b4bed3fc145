import { parseField } from '../../compiler/fields';
import type { Field, Fields } from '../../compiler/plan';
import { valueText } from '../views/fields';
import { oneLine } from '../views/stage';
import { choose, type } from './ask';

function askField(name: string, field: Field, signal?: AbortSignal): Promise<string | null> {
  const title = field.description ? `${name}: ${oneLine(field.description)}` : name;
  const fallback = field.default === undefined ? undefined : valueText(field.default);
  const values = (field.enum ?? (field.type === 'boolean' ? [true, false] : null))?.map(valueText);
  if (values) return choose(title, new Map(values.map((value) => [value, value])), signal, fallback);
  const problem = (answer: string): string | null => {
    const parsed = parseField(field, answer);
    return parsed.ok ? null : parsed.message;
  };
  return type(field.type === 'string' ? title : `${title} (${field.type})`, problem, signal, fallback);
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
