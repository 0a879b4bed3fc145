import { broken, child, type Node, type Scalar } from '../yaml/tree';
import { itemSchema, PIPELINE, type Schema, valueSchema } from './schema';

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
