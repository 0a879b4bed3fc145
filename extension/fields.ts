// Asks a person for a pipeline's inputs or a question's answers.
import { valueText } from '../compiler/reporting/wording';
import type { Field, Fields } from '../server/protocol';
import type { Context } from './context';
import { askText, choose } from './prompts';

/** The command line's `-i` arguments, or nothing if the person backs out. */
export async function askFields(
  context: Context,
  title: string,
  fields: Fields,
): Promise<string[] | undefined> {
  const entries = Object.entries(fields);
  const args: string[] = [];
  for (const [index, [name, field]] of entries.entries()) {
    const step = entries.length > 1 ? ` (${index + 1}/${entries.length})` : '';
    const text = await askField(context, `${title}${step}`, name, field);
    if (text === undefined) return undefined;
    if (text !== shownDefault(field)) args.push('-i', `${name}=${text}`);
  }
  return args;
}

function askField(
  { server }: Context,
  title: string,
  name: string,
  field: Field,
): Thenable<string | undefined> {
  const prompt = field.description ? `${name}: ${field.description}` : name;
  const preset = shownDefault(field);
  const options = (field.enum ?? (field.type === 'boolean' ? [true, false] : undefined))?.map(valueText);
  if (!options) {
    const check = (text: string): Promise<string | null> => server.ask('pawl/checkField', { field, text });
    return askText({ title, prompt, value: preset, placeHolder: field.type, check });
  }
  return choose(title, prompt, [
    ...(preset === undefined ? [] : [{ value: preset, label: preset, description: 'default' }]),
    ...options.filter((option) => option !== preset).map((option) => ({ value: option, label: option })),
  ]);
}

/** A default on one line, for an input box. If left unchanged it is not passed, so it keeps its newlines. */
function shownDefault(field: Field): string | undefined {
  return field.default === undefined ? undefined : valueText(field.default).replace(/\r?\n/g, ' ');
}
