// Tells whether a key that stands beside another was meant to stand under it.
import { isAlias, isMap, isScalar, type Pair, type ParsedNode, type YAMLMap } from 'yaml';
import { EVIDENCE_KEYS } from '../kinds';
import { nearest } from '../reporting/suggest';
import { TYPE_NAMES } from '../values/fields';
import { OTHER_TOOLS_KEYS } from './keys';
import { allows, hasKey, locationsOfKey, PIPELINE, type Schema, valueSchema } from './schema';

export type WrittenPair = Pair<ParsedNode, ParsedNode | null>;

/** A key that may have lost what belongs under it. */
export interface Opening {
  /** The schema of the mapping that holds the key, and that of its value. */
  outer: Schema;
  inner: Schema;
  /** Whether nothing is written under it. */
  empty: boolean;
  /** What is under it so far, as each key's text. */
  has: Map<string, string | undefined>;
}

/** Keys of a pipeline or a stage that people also give as names to inputs and outputs. */
const ALSO_NAMES = ['name', 'description', 'root', 'cwd', 'model'];

export function textOf(node: ParsedNode | null): string | undefined {
  return node === null ? '' : isScalar(node) ? node.source : undefined;
}

/** Whether nothing is written, not even quotes. */
export function isBlank(node: ParsedNode | null): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && node.source === '');
}

export function isTypeName(node: ParsedNode | null): boolean {
  return Object.hasOwn(TYPE_NAMES, textOf(node) ?? '');
}

export function belongsUnder(opening: Opening, { key, value }: WrittenPair): boolean {
  const { outer, inner, empty, has } = opening;
  const name = textOf(key);
  if (!name || name === '<<' || name.startsWith('x-')) return false;
  if (!inner.properties) return isNamedEntry(opening, name, value);
  if (!hasKey(inner, name) || has.has(name)) return false;
  if (inner.title === 'criterion' && name === 'run')
    return ![...EVIDENCE_KEYS, '<<'].some((each) => has.has(each));
  if (outer.properties) return !hasKey(outer, name) || (empty && !allows(inner, 'null'));
  // Beside a user's names, any key could be one more of them.
  if (name === 'type') return isTypeName(value);
  if (name === 'items') return has.get('type') === 'list' && fitsAsEntry(outer, name, value);
  if (isMap(value)) return keysOf(value).some((each) => each !== '<<' && !hasKey(inner, each));
  return !isBlank(value) && !isAlias(value) && !fitsAsEntry(outer, name, value);
}

function isNamedEntry(
  { outer, inner, empty, has }: Opening,
  name: string,
  value: ParsedNode | null,
): boolean {
  if (has.has(name) && !empty) return false;
  const fits = fitsAsEntry(inner, name, value);
  if (hasKey(outer, name)) return fits && !isOwn(outer, name, value, empty);
  if (empty) return fits || has.size === 0 || !OTHER_TOOLS_KEYS.has(name);
  // With no schema for its values, all that speaks for an entry is that it is like no key of the language.
  const isFree = !valueSchema(inner, name)?.properties && (!inner.propertyNames || name.includes('_'));
  return fits || (isFree && !isLikeAKey(outer, name));
}

/** Whether a pair that looks like an entry is still more likely its mapping's own, as `needs: list` is. */
function isOwn(outer: Schema, name: string, value: ParsedNode | null, empty: boolean): boolean {
  const own = valueSchema(outer, name) ?? {};
  if (['type', 'items', 'default', 'id', 'run'].includes(name)) return true;
  if (!isMap(value)) return !empty && takesText(own) && !ALSO_NAMES.includes(name);
  return own.properties ? keysOf(value).every((each) => hasKey(own, each)) : own.type === 'object';
}

function takesText(schema: Schema): boolean {
  return allows(schema, 'string') && schema.title !== 'duration';
}

function keysOf({ items }: YAMLMap.Parsed): string[] {
  return items.map(({ key }) => textOf(key) ?? '');
}

function isLikeAKey(outer: Schema, name: string): boolean {
  return (
    OTHER_TOOLS_KEYS.has(name) ||
    locationsOfKey(name, PIPELINE).length > 0 ||
    nearest(name, Object.keys(outer.properties ?? {})).length > 0
  );
}

/** Whether a pair looks like one of a mapping of the user's names: a field, an agent, or a variable. */
function fitsAsEntry(names: Schema, name: string, value: ParsedNode | null): boolean {
  const entry = valueSchema(names, name);
  if (!entry?.properties)
    return /^[A-Z][A-Z\d_]*$/.test(name) && Boolean(names.propertyNames) && !isMap(value);
  if (!isMap(value)) return hasKey(entry, 'type') && isTypeName(value);
  return value.items.length > 0 && keysOf(value).every((each) => hasKey(entry, each));
}

/** Whether the schema takes a pair where it stands. */
export function isAllowed(outer: Schema, { key, value }: WrittenPair): boolean {
  const name = textOf(key) ?? '';
  const own = valueSchema(outer, name);
  if (!own || !takesText(own)) return false;
  return outer.properties ? Boolean(textOf(value)) : fitsAsEntry(outer, name, value);
}
