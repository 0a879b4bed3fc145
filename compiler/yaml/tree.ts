// YAML with aliases and merges resolved. Every scalar is a string, which the schema later reads as a number or boolean.
import type { Span } from '../files/source';

export type Node = Scalar | List | Mapping | Broken;

interface BaseNode extends Span {
  /** Its size in nodes with aliases expanded. Long text counts as several. */
  weight: number;
  /** The levels of nesting in it. */
  height: number;
}

export interface Scalar extends BaseNode {
  kind: 'scalar';
  text: string;
  style: 'plain' | 'single' | 'double' | 'block';
}

export interface List extends BaseNode {
  kind: 'list';
  items: Node[];
}

export interface Mapping extends BaseNode {
  kind: 'mapping';
  entries: Map<string, Entry>;
  /** Part of it could not be read, so a missing key is not worth reporting. */
  partial: boolean;
  /** Unknown keys have been reported and taken out. */
  hadUnknownKeys?: true;
}

export interface Entry {
  key: Scalar;
  value: Node;
}

/** Stands for a value whose mistake has been reported, so that nothing more is said about it. */
export interface Broken extends BaseNode {
  kind: 'broken';
}

const CHARACTERS_PER_NODE = 64;

export function weightOf(text: string): number {
  return 1 + Math.floor(text.length / CHARACTERS_PER_NODE);
}

/** Of a list or a mapping that holds these. */
export function sizeOf(children: Node[]): Pick<Node, 'weight' | 'height'> {
  const size = { weight: 1, height: 1 };
  for (const node of children) {
    size.weight += node.weight;
    size.height = Math.max(size.height, node.height + 1);
  }
  return size;
}

export function broken({ start, end }: Span): Broken {
  return { kind: 'broken', start, end, weight: 1, height: 0 };
}

/** A key with nothing after it. */
export function isEmpty(node: Node): boolean {
  return node.kind === 'scalar' && node.style === 'plain' && node.text === '';
}

/** Whether an error that is already reported may explain a missing key. */
export function isIncomplete(node: Mapping): boolean {
  return node.partial || node.hadUnknownKeys === true;
}

export function entry(node: Node | undefined, key: string): Entry | undefined {
  return node?.kind === 'mapping' ? node.entries.get(key) : undefined;
}

export function child(node: Node | undefined, key: string): Node | undefined {
  return entry(node, key)?.value;
}

export function scalar(node: Node | undefined, key: string): Scalar | undefined {
  const value = child(node, key);
  return value?.kind === 'scalar' ? value : undefined;
}

/** The key itself, unless it is absent or its value is broken. */
export function validKey(node: Node | undefined, key: string): Scalar | undefined {
  const found = entry(node, key);
  return found?.value.kind === 'broken' ? undefined : found?.key;
}

export function entries(node: Node | undefined): Entry[] {
  return node?.kind === 'mapping' ? [...node.entries.values()] : [];
}

/** A single scalar counts as a list of one item. */
export function items(node: Node | undefined): Node[] {
  if (node?.kind === 'scalar') return [node];
  return node?.kind === 'list' ? node.items : [];
}

export function scalars(node: Node | undefined): Scalar[] {
  return items(node).filter((item) => item.kind === 'scalar');
}

export function mappings(node: Node | undefined): Mapping[] {
  return items(node).filter((item) => item.kind === 'mapping');
}

/** A short place to underline: a mapping's first key stands for all of it. */
export function head(node: Node): Span {
  const first = node.kind === 'mapping' ? node.entries.values().next().value?.key : undefined;
  return first && first.start >= node.start ? first : node;
}
