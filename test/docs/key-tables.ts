// The manual's tables of keys, from the schema. In a page, each follows a comment such as
//   <!-- Generated from the schema: stages, with retry repeat -->
// which gives the path to a mapping, and those of its keys whose own keys are listed too.
import { itemSchema, PIPELINE, resolve, valueSchema } from '../../compiler/shape/schema';

const TABLE = /^(<!-- Generated from the schema: ([\w.-]+)(?:, with ([\w -]+))? -->\n)(?:\n(?:\|.*\n)+)?/gm;

/** Where a key is explained at length. The descriptions are also hover text, in which these would lead nowhere. */
const MORE = {
  inputs: '#fields',
  outputs: '#fields',
  secrets: '#secrets',
  requirements: 'gates.md#refs',
  agents: 'agents.md',
  checkpoint: '#checkpoints',
  hooks: '#hooks',
  isolation: 'workflows.md#isolated-stages',
  stages: '#stages',
  'stages.prompt': 'agents.md',
  'stages.stages': 'workflows.md#groups',
  'stages.uses': 'workflows.md#other-files',
  'stages.for-each': 'workflows.md#instances-and-rounds',
  'stages.repeat': 'workflows.md#instances-and-rounds',
  'stages.outputs': '#fields',
  'stages.workspace': 'workflows.md#who-works-when',
  'stages.runs-on': 'workers.md',
  'stages.container': 'containers.md',
  'stages.requirements': 'gates.md#refs',
  'stages.secrets': '#secrets',
  'stages.effect': '#effects',
  'stages.gate': 'gates.md',
  'stages.gate.require': 'requirements.md',
  'stages.gate.ref': '#refs',
  'stages.gate.tests': '#tests',
  'stages.gate.judge': 'agents.md#judges',
  'checkpoint.files': 'workflows.md#the-runs-branch',
  'checkpoint.keep': 'store.md#removing-runs',
  'agents.use': '#presets',
  'agents.permissions': '#permissions',
};

/** The mapping that a key holds: by itself, in a list, or under names of the user's. */
export function mappingOf(property) {
  const value = resolve(property);
  return [value, itemSchema(value), valueSchema(value, '')].find((schema) => schema?.properties);
}

function meaning(property, required) {
  const { description, enum: options = [], default: given } = property;
  const unsaid = options.length > 1 && options.some((option) => !description.includes(`\`${option}\``));
  return [
    required && 'Required.',
    description,
    unsaid && `One of ${options.map((option) => `\`${option}\``).join(', ')}.`,
    given !== undefined && `By default \`${given}\`.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function rowsOf(mapping, path, opened, prefix = '') {
  return Object.entries(mapping.properties).flatMap(([key, property]) => {
    const [name, more] = [`\`${prefix}${key}\``, MORE[[...path, key].join('.')]];
    const cells = [more ? `[${name}](${more})` : name, meaning(property, mapping.required?.includes(key))];
    const inner = opened.includes(key) ? rowsOf(mappingOf(property), [...path, key], [], `${key}.`) : [];
    return [{ property, cells }, ...inner];
  });
}

function rowsAt(where, opened = '') {
  const path = where === 'top' ? [] : where.split('.');
  const mapping = path.reduce((outer, key) => mappingOf(outer.properties[key]), PIPELINE);
  return rowsOf(mapping, path, opened.split(' '));
}

/** Laid out as the formatter would. */
function table(rows) {
  const [head, ...body] = [['Key', 'Meaning'], ...rows.map(({ cells }) => cells)].map((cells) =>
    cells.map((cell) => cell.replaceAll('|', '\\|')),
  );
  const widths = head.map((_, at) => Math.max(...[head, ...body].map((cells) => cells[at].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |\n`)
    .join('');
}

export function withFreshTables(page) {
  return page.replace(TABLE, (_, comment, where, opened) => `${comment}\n${table(rowsAt(where, opened))}`);
}

/** The schema's properties that a page's tables show. */
export function shownIn(page) {
  return [...page.matchAll(TABLE)].flatMap(([, , where, opened]) =>
    rowsAt(where, opened).map(({ property }) => property),
  );
}
