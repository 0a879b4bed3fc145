// Reports keys that the schema does not allow: misplaced, misspelt or from another tool.
import type { Fix, Report } from '../reporting/report';
import { changeTo } from '../reporting/scalar-fixes';
import { closestMatch, nearest } from '../reporting/suggest';
import { quote, quoteAll } from '../reporting/wording';
import { parseBoolean } from '../values/scalars';
import { columnOf, nest, outdent, removeEntry } from '../yaml/edit';
import { broken, child, type Entry, entries, isEmpty, type Scalar } from '../yaml/tree';
import {
  hasKey,
  type KeyLocation,
  locationsOfKey,
  PIPELINE,
  type Schema,
  type SchemaNode,
  valueSchema,
} from './schema';

export const OTHER_TOOLS_KEYS = new Map(
  Object.entries({
    stages: ['jobs', 'steps', 'tasks'],
    needs: ['depends-on', 'depends_on', 'dependsOn', 'dependencies', 'after'],
    run: ['script', 'command', 'cmd'],
    if: ['when', 'condition'],
    cwd: ['working-directory', 'workdir', 'dir'],
    env: ['environment', 'variables'],
    retry: ['retries'],
    attempts: ['max', 'max-attempts', 'limit', 'count'],
    'on-fail': ['continue-on-error', 'allow_failure'],
    'for-each': ['matrix', 'strategy', 'loop', 'with_items'],
    parallel: ['max-parallel', 'concurrency'],
    container: ['image'],
    gate: ['criteria', 'checks'],
    enum: ['options', 'choices'],
  }).flatMap(([ours, theirs]) => theirs.map((key) => [key, ours] as const)),
);

/** Keys whose value means the same as under the other tool's key, so that renaming is a safe fix. */
const SAME_VALUE = ['needs', 'run', 'cwd', 'env', 'parallel', 'container', 'enum', 'attempts'];

export function reportUnknownKey(place: SchemaNode, name: string, report: Report): void {
  const { node, schema } = place;
  const found = node.kind === 'mapping' ? node.entries.get(name) : undefined;
  if (node.kind !== 'mapping' || !found) return;
  node.entries.delete(name);
  node.hadUnknownKeys = true;
  const habit = OTHER_TOOLS_KEYS.get(name);
  if (!(habit && hasKey(schema, habit)) && reportMisplaced(place, found, report)) return;

  const known = Object.keys(schema.properties ?? {});
  const [meant] = habit && hasKey(schema, habit) ? [habit] : nearest(name, known);
  let advice = `The keys here are ${quoteAll(known, 'and')}.`;
  let fix: Fix | undefined;
  if (meant) {
    advice = `Did you mean ${quote(meant)}?`;
    const sure = meant === habit ? SAME_VALUE.includes(meant) : meant === closestMatch(name, known);
    if (sure && !node.entries.has(meant)) fix = changeTo(meant, found.key, report);
    addPlaceholder(place, meant, found.key);
  } else if (name === 'required' && hasKey(schema, 'default')) {
    advice = 'Remove it: a field is required unless it has a "default".';
    const isTrue = found.value.kind === 'scalar' && parseBoolean(found.value.text);
    const edit = isTrue ? removeEntry(report.source, node, found) : undefined;
    fix = edit && { title: 'Remove "required"', edits: [edit] };
  } else if (isEmpty(found.value) && /[ :]/.test(name)) {
    advice =
      'Inside { }, a comma ends unquoted text and a colon needs a space after it. Add the quotes or the space.';
  }
  report.add('unknown-key', found.key, `${quote(name)} is not a key of ${describe(schema)}. ${advice}`, fix);
}

/** Says where a key of `place` belongs, if any other place takes it. */
function reportMisplaced(place: SchemaNode, { key, value }: Entry, report: Report): boolean {
  const lead = `${quote(key.text)} is not a key of ${describe(place.schema)}.`;
  const owner = ownerAbove(place, key.text);
  const [below, other] = locationsOfKey(key.text, place.schema);
  const [elsewhere] = locationsOfKey(key.text, PIPELINE);
  let advice: string;
  let fix: Fix | undefined;
  if (owner && (!below || below.schema.title === 'field')) {
    fix = moveOutFix(place, owner, key, report);
    advice = moveOut(owner, key);
  } else if (below?.path[0] && place.schema.title !== 'field' && below.schema.title !== 'field') {
    advice = `It belongs ${where(below)}: move it there.`;
    const [under] = below.path;
    // No fix if the key belongs in a list's item, or in a mapping that needs other keys too.
    const whole = valueSchema(place.schema, under) === below.schema && !below.schema.required;
    if (
      whole &&
      other?.path.length !== 1 &&
      !child(place.node, under) &&
      report.source.text[place.node.start] !== '{'
    )
      fix = nest(report.source, key, value, under);
    addPlaceholder(place, under, key);
  } else if (elsewhere && nearest(key.text, Object.keys(place.schema.properties ?? {})).length === 0) {
    advice = `It belongs ${where(elsewhere)}.`;
  } else return false;
  if (place.node.kind === 'mapping' && !owner) addPlaceholder(place, 'id', key);
  report.add('misplaced-key', key, `${lead} ${advice}`, fix);
  return true;
}

/** The nearest enclosing mapping that takes the key. */
export function ownerAbove(place: SchemaNode, key: string): SchemaNode | undefined {
  let above = place.parent;
  while (above && !hasKey(above.schema, key)) above = above.parent;
  return above;
}

/** The fix that outdents a key. None if its owner has it already, `holder` would be emptied, or it is aliased. */
export function moveOutFix(
  holder: SchemaNode,
  { node }: SchemaNode,
  key: Scalar,
  { source }: Report,
): Fix | undefined {
  const alone = entries(holder.node).every((each) => each.key === key);
  const inBraces = [holder.node, node].some(({ start }) => source.text[start] === '{');
  if (alone || inBraces || child(node, key.text) || key.start < node.start || key.end > node.end)
    return undefined;
  return outdent(source, key, columnOf(source, node.start));
}

/** Advises to move a key out to its owner, and has the rest of the checks assume that it was. */
export function moveOut(owner: SchemaNode, key: Scalar): string {
  addPlaceholder(owner, key.text, key);
  const beside = Object.keys(owner.schema.properties ?? {}).includes('id') ? ', in line with its "id"' : '';
  return owner.parent
    ? `It belongs to the ${owner.schema.title}: indent it less${beside}.`
    : 'It belongs at the top level: remove its indentation.';
}

/** Adds a broken entry for a misspelt or misplaced key, so that it is not also reported as missing. */
function addPlaceholder({ node, schema }: SchemaNode, name: string, key: Scalar): void {
  if (node.kind !== 'mapping' || node.entries.has(name) || !hasKey(schema, name)) return;
  node.entries.set(name, { key, value: broken(key) });
}

function where({ schema, path }: KeyLocation): string {
  const parent = path.at(-1);
  if (!parent) return 'at the top level';
  return parent === schema.title
    ? `under ${quote(parent)}`
    : `in ${withArticle(schema.title)}, under ${quote(parent)}`;
}

function describe({ title }: Schema): string {
  return title && ['defaults', 'checkpoint', 'retry', 'repeat', 'isolation', 'permissions'].includes(title)
    ? quote(title)
    : withArticle(title);
}

function withArticle(title = ''): string {
  return `${/^[aeiou]/.test(title) ? 'an' : 'a'} ${title}`;
}
