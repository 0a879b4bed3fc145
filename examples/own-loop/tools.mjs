// What the model can do. Every argument is text, and so is every result.
import { appendFileSync, readFileSync } from 'node:fs';
import { ask } from 'pawl/stage';

const TOOLS = [
  {
    name: 'read_changes',
    description: 'Lists the changes in this release, one a line.',
    takes: [],
    use: () => readFileSync('CHANGES.txt', 'utf8'),
  },
  {
    name: 'ask_person',
    description: 'Asks a person a question, and gives the answer.',
    takes: ['question'],
    use: ({ question }, id) => ask(`question ${id}`, question),
  },
  {
    name: 'add_text',
    description: 'Adds lines to the end of the release notes.',
    takes: ['text'],
    use({ text }) {
      appendFileSync('NOTES.md', `${text}\n`);
      return 'Added.';
    },
  },
];

export const declarations = TOOLS.map(({ name, description, takes }) => {
  const properties = Object.fromEntries(takes.map((key) => [key, { type: 'string' }]));
  const parameters = { type: 'object', properties, required: takes };
  return { type: 'function', function: { name, description, parameters } };
});

/** A mistake in the call is told to the model, which can try again. */
export function useTool({ name, arguments: json }, id) {
  const tool = TOOLS.find((each) => each.name === name);
  if (!tool) return `There is no tool named ${name}.`;
  const values = parse(json);
  const missing = tool.takes.find((key) => typeof values?.[key] !== 'string' || !values[key].trim());
  if (missing) return `The arguments must be a JSON object with text in "${missing}".`;
  console.log(`Using ${name}`);
  return tool.use(values, id);
}

function parse(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
