// Lookups in the pipeline's JSON Schema, and YAML nodes beside their schemas.
import pipeline from '../../schema/pipeline.schema.json';
import type plan from '../../schema/plan.schema.json';
import type { Evidence, Work } from '../plan';
import { broken, child, type Node, type Scalar } from '../yaml/tree';

export interface Schema {
  $ref?: string;
  title?: string;
  description?: string;
  type?: string | string[];
  pattern?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  propertyNames?: Schema;
  items?: Schema;
  enum?: unknown[];
  definitions?: Record<string, Schema>;
}

export const PIPELINE: Schema = pipeline;

// These fail to compile until the schemas have every kind. A group is written as `stages` or `uses`.
type Has<Keys extends string, _ extends Record<Keys, object>> = never;
type _CriterionKeys = Has<Evidence['kind'], typeof pipeline.definitions.criterion.properties>;
type _StageKeys = Has<Exclude<Work['kind'], 'group'>, typeof pipeline.definitions.stage.properties>;
type _PlanDefinitions = Has<Evidence['kind'] | Work['kind'], typeof plan.definitions>;

export function resolve(schema: Schema): Schema {
  return schema.$ref
    ? (PIPELINE.definitions?.[schema.$ref.slice('#/definitions/'.length)] ?? schema)
    : schema;
}

export function hasKey(schema: Schema | undefined, key: string): boolean {
  return Object.hasOwn(schema?.properties ?? {}, key);
}

/** Undefined where the schema says nothing of the value. */
export function valueSchema(schema: Schema, key: string): Schema | undefined {
  const found = hasKey(schema, key) ? schema.properties?.[key] : schema.additionalProperties;
  return typeof found === 'object' ? resolve(found) : undefined;
}

export function itemSchema(schema: Schema): Schema | undefined {
  return schema.items && resolve(schema.items);
}

export function allows(schema: Schema, type: string): boolean {
  return Array.isArray(schema.type) ? schema.type.includes(type) : schema.type === type;
}

/** A mapping's schema, and the keys that lead to it. */
export interface KeyLocation {
  schema: Schema;
  path: string[];
}

/** Every place that takes a key, searching down from `from`, nearest first. */
export function locationsOfKey(key: string, from: Schema): KeyLocation[] {
  const seen = new Set([from]);
  const places: KeyLocation[] = [{ schema: from, path: [] }];
  for (const { schema, path } of places) {
    for (const [name, property] of Object.entries(schema.properties ?? {})) {
      const value = resolve(property);
      const inner = value.properties ? value : (itemSchema(value) ?? valueSchema(value, ''));
      if (!inner?.properties || seen.has(inner)) continue;
      seen.add(inner);
      places.push({ schema: inner, path: [...path, name] });
    }
  }
  return places.filter(({ schema }) => hasKey(schema, key));
}

/** A YAML node with its schema and its parent. */
export interface SchemaNode {
  node: Node;
  schema: Schema;
  /** The node's key, or its index in a list. */
  step: string;
  key: Scalar | undefined;
  parent: SchemaNode | undefined;
}

/**
 * Resolves Ajv's JSON pointers in a YAML tree. Each gets its own copy of its node, since what an alias shares may be
 * wrong in one place and right in another.
 */
export class SchemaNodes {
  readonly root: SchemaNode;
  readonly #known = new Map<string, SchemaNode>();

  constructor(root: Node) {
    this.root = { node: copy(root), schema: PIPELINE, step: '', key: undefined, parent: undefined };
  }

  at(pointer: string): SchemaNode | undefined {
    if (pointer === '') return this.root;
    const known = this.#known.get(pointer);
    if (known) return known;
    const cut = pointer.lastIndexOf('/');
    const parent = this.at(pointer.slice(0, cut));
    if (!parent) return undefined;
    const step = pointer
      .slice(cut + 1)
      .replaceAll('~1', '/')
      .replaceAll('~0', '~');
    const { node } = parent;
    const found = node.kind === 'list' ? node.items[Number(step)] : child(node, step);
    const schema = node.kind === 'list' ? itemSchema(parent.schema) : valueSchema(parent.schema, step);
    if (!found || !schema) return undefined;
    const key = node.kind === 'mapping' ? node.entries.get(step)?.key : undefined;
    const place = { node: found, schema, step, key, parent };
    put(place, copy(found));
    this.#known.set(pointer, place);
    return place;
  }
}

export function markBroken(place: SchemaNode): void {
  put(place, broken(place.node));
}

function put(place: SchemaNode, node: Node): void {
  place.node = node;
  const holder = place.parent?.node;
  if (holder?.kind === 'list') holder.items[Number(place.step)] = node;
  else if (holder?.kind === 'mapping' && place.key)
    holder.entries.set(place.step, { key: place.key, value: node });
}

function copy(node: Node): Node {
  if (node.kind === 'list') return { ...node, items: [...node.items] };
  return node.kind === 'mapping' ? { ...node, entries: new Map(node.entries) } : node;
}
