// Reads the YAML that most pipelines are written in, many times as fast as the library. It reports nothing: a text with
// any mistake or rarity is left to the library. test/compiler/quick.test.ts holds the two to the same tree.
import { MAX_DEPTH, MAX_STAGES } from '../files/limits';
import type { Layout } from './layout';
import { Lines, UNUSUAL } from './lines';
import { readBlock, readKey, readScalar, scalarOf } from './quick-scalars';
import type { Entry, Node, Scalar } from './tree';

/** Tabs, other controls, and spaces that are not the space. */
const ODD_CHARACTER = /[^\S \r\n]|[^\n\r -~\u00a0-\uffff]|\r(?!\n)/;
const DOCUMENT_START = /---\r?\n/y;
const MOST_VALUES = 80_000;
const DASH = /- +/y;

export function readQuickly(text: string): { root: Node; layout: Layout } | undefined {
  if (ODD_CHARACTER.test(text)) return undefined;
  const lines = new Lines(text);
  try {
    lines.take(DOCUMENT_START);
    lines.advance();
    const root = new Reader(lines).collection(0);
    return lines.indent < 0 ? { root, layout: lines.layout } : undefined;
  } catch (error) {
    if (error === UNUSUAL) return undefined;
    throw error;
  }
}

class Reader {
  readonly #lines: Lines;
  #values = 0;

  constructor(lines: Lines) {
    this.#lines = lines;
  }

  /** The block mapping or list that starts on this line. */
  collection(depth: number): Node {
    const lines = this.#lines;
    return lines.text[lines.at] === '-'
      ? this.#list(lines.indent, depth)
      : this.#mapping(readKey(lines), lines.indent, depth);
  }

  #mapping(first: Scalar | undefined, column: number, depth: number): Node {
    const lines = this.#lines;
    const start = first?.start ?? 0;
    const entries = new Map<string, Entry>();
    for (let key = first; ; key = readKey(lines)) {
      if (!key || entries.has(key.text)) throw UNUSUAL;
      lines.skipSpaces();
      const value = lines.ended ? this.#below(key, column, depth + 1) : this.#beside(column, depth + 1);
      entries.set(key.text, { key, value });
      if (lines.indent < column) return mappingOf(entries, start, lines.reach);
      if (lines.indent > column) throw UNUSUAL;
    }
  }

  #list(column: number, depth: number): Node {
    const lines = this.#lines;
    const start = lines.at;
    const items: Node[] = [];
    while (lines.indent === column) {
      const dash = lines.take(DASH);
      if (dash === undefined) break;
      if (items.length === MAX_STAGES) throw UNUSUAL;
      const key = readKey(lines);
      items.push(key ? this.#mapping(key, column + dash.length, depth + 1) : this.#beside(column, depth + 1));
    }
    if (items.length === 0 || lines.indent > column) throw UNUSUAL;
    return listOf(items, start, lines.reach);
  }

  /** The value of a key that ends its line. */
  #below(key: Scalar, column: number, depth: number): Node {
    const lines = this.#lines;
    const comments = lines.layout.comments.length;
    this.#count(depth);
    lines.at = key.end + 1;
    lines.finish();
    const isDash = lines.text[lines.at] === '-';
    if (lines.indent > column || (lines.indent === column && isDash)) return this.collection(depth);
    if (lines.layout.comments.length > comments) throw UNUSUAL;
    return scalarOf('', 'plain', key.start, key.end);
  }

  /** The value that starts on the line of its key or dash. */
  #beside(column: number, depth: number): Node {
    const lines = this.#lines;
    const first = lines.text[lines.at];
    if (first === '|' || first === '>') {
      this.#count(depth);
      return readBlock(lines, column);
    }
    const node = this.#inline(false, depth);
    lines.finish();
    return node;
  }

  #inline(inBrackets: boolean, depth: number): Node {
    const lines = this.#lines;
    const start = lines.at;
    this.#count(depth);
    if (lines.skip('[')) {
      const items: Node[] = [];
      while (this.#continues(']', items.length)) items.push(this.#inline(true, depth + 1));
      return listOf(items, start, lines.at);
    }
    if (!lines.skip('{')) return readScalar(lines, inBrackets);
    const entries = new Map<string, Entry>();
    while (this.#continues('}', entries.size)) {
      const key = readKey(lines);
      if (!key || entries.has(key.text)) throw UNUSUAL;
      lines.skipSpaces();
      entries.set(key.text, { key, value: this.#inline(true, depth + 1) });
    }
    return mappingOf(entries, start, lines.at);
  }

  /** Goes to the next item in brackets, or past their end. */
  #continues(close: string, read: number): boolean {
    const lines = this.#lines;
    lines.skipSpaces();
    if (lines.skip(close)) return false;
    if (read > 0 && !lines.skip(',')) throw UNUSUAL;
    lines.skipSpaces();
    return true;
  }

  /** What may be over a limit is left to the other reader, which refuses it without building a tree. */
  #count(depth: number): void {
    if (depth > MAX_DEPTH / 2 || ++this.#values > MOST_VALUES) throw UNUSUAL;
  }
}

function listOf(items: Node[], start: number, end: number): Node {
  let weight = 1;
  let height = 0;
  for (const item of items) {
    weight += item.weight;
    height = Math.max(height, item.height);
  }
  return { kind: 'list', items, start, end, weight, height: height + 1 };
}

function mappingOf(entries: Map<string, Entry>, start: number, end: number): Node {
  let weight = 1;
  let height = 0;
  for (const { key, value } of entries.values()) {
    weight += key.weight + value.weight;
    height = Math.max(height, value.height);
  }
  return { kind: 'mapping', entries, partial: false, start, end, weight, height: height + 1 };
}
