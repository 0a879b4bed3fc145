import type { DefinedError } from 'ajv';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { parseBoolean, parseNumber } from '../values/scalars';
import { entry, head, isEmpty, type Node } from '../yaml/tree';
import { reportUnknownKey } from './keys';
import {
  allows,
  itemSchema,
  markBroken,
  PIPELINE,
  resolve,
  type Schema,
  type SchemaNode,
  SchemaNodes,
  valueSchema,
} from './schema';
import { validate } from './validate.generated';
import { badText, reportValue } from './value-errors';

/** Checks a YAML tree against the schema. Returns a tree in which each invalid node is marked `broken`. */
export function checkShape(root: Node, report: Report): Node {
  if (validate(toData(root, PIPELINE))) return root;
  const errors = validate.errors as DefinedError[];
  const places = new SchemaNodes(root);
  // Missing keys come last, since a misspelt or misplaced key may explain them.
  const ordered = [
    ...errors.filter((e) => e.keyword !== 'required'),
    ...errors.filter((e) => e.keyword === 'required'),
  ];
  for (const error of ordered) {
    const place = places.at(error.instancePath);
    if (place && place.node.kind !== 'broken') reportError(place, error, report);
  }
  return places.root.node;
}

function reportError(place: SchemaNode, error: DefinedError, report: Report): void {
  const { node, schema } = place;
  if (error.keyword === 'additionalProperties') {
    reportUnknownKey(place, error.params.additionalProperty, report);
  } else if (error.keyword === 'propertyNames') {
    const key = entry(node, error.params.propertyName)?.key;
    if (key) report.add('bad-value', key, badText(key.text, resolve(schema.propertyNames ?? {})));
  } else if (error.keyword === 'required') {
    const name = error.params.missingProperty;
    if (node.kind !== 'mapping' || node.entries.has(name) || node.partial) return;
    const stray =
      name === 'id' && place.step !== '0' ? ', or remove the "- " if this continues the one above' : '';
    report.add(
      'missing-key',
      place.key ?? head(node),
      `This ${schema.title} has no ${quote(name)}. Add that key${stray}.`,
    );
  } else if (error.propertyName === undefined) {
    reportValue(place, error, report);
    markBroken(place);
  }
}

/** The tree as plain data for Ajv. A scalar is its text, unless its place takes only numbers or booleans. */
function toData(node: Node, schema: Schema | undefined): unknown {
  if (!schema || node.kind === 'broken' || isEmpty(node)) return null;
  if (node.kind === 'scalar') {
    if (schema.type === 'boolean' || schema.enum?.includes(true)) return parseBoolean(node.text) ?? node.text;
    const numeric = !allows(schema, 'string') && (allows(schema, 'integer') || allows(schema, 'number'));
    return numeric ? (parseNumber(node.text) ?? node.text) : node.text;
  }
  if (node.kind === 'list') return node.items.map((item) => toData(item, itemSchema(schema)));
  const data: Record<string, unknown> = Object.create(null);
  for (const [key, { value }] of node.entries) data[key] = toData(value, valueSchema(schema, key));
  return data;
}
