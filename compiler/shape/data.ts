import { parseBoolean, parseNumber } from '../scalars';
import { isEmpty, type Node } from '../yaml/tree';
import { allows, itemSchema, type Schema, valueSchema } from './schema';

/** The tree as plain data for Ajv. A scalar is its text, unless its place takes only numbers or booleans. */
export function toData(node: Node, schema: Schema | undefined): unknown {
  if (!schema || node.kind === 'broken' || isEmpty(node)) return null;
  if (node.kind === 'scalar') {
    if (schema.type === 'boolean') return parseBoolean(node.text) ?? node.text;
    const numeric = !allows(schema, 'string') && (allows(schema, 'integer') || allows(schema, 'number'));
    return numeric ? (parseNumber(node.text) ?? node.text) : node.text;
  }
  if (node.kind === 'list') return node.items.map((item) => toData(item, itemSchema(schema)));
  const data: Record<string, unknown> = Object.create(null);
  for (const [key, { value }] of node.entries) data[key] = toData(value, valueSchema(schema, key));
  return data;
}
