// A quick and rough tree, good only for holding a long text to the limits before it is parsed: the parser takes
// twenty times as long, and a kilobyte a node. No node weighs more here than it does in the exact tree.
import { MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY_NODES } from '../files/limits';
import type { Report } from '../reporting/report';
import { SketchText } from './sketch-text';
import { broken, type Entry, head, items, type Node, type Scalar, sizeOf, weightOf } from './tree';

/** Undefined for a text that is over a limit, which has then been reported. `room` is the nodes that it may have. */
export function sketchYaml(report: Report, room: number): Node | undefined {
  try {
    return new Sketch(report, room).root();
  } catch (error) {
    if (error instanceof OverLimit) return undefined;
    throw error;
  }
}

class OverLimit extends Error {}

const NO_ENTRIES = new Map<string, Entry>();

/** `indent` is the column of the key or dash that a node belongs to, and `depth` the number of nodes around it. */
class Sketch {
  readonly #text: SketchText;
  readonly #anchors = new Map<string, Node>();
  /** Also of what no tree keeps, such as a repeated key, since the parser would. */
  #written = 0;
  #aliased = 0;

  constructor(
    private readonly report: Report,
    private readonly room: number,
  ) {
    this.#text = new SketchText(report.source.text.replace(/\r(?!\n)/g, '\n'));
  }

  root(): Node {
    const root = this.#block(-1, 0);
    while (this.#text.next) this.#block(-1, 0);
    if (root.weight > this.room) this.#refuse(TOO_MANY_NODES, head(root).start);
    if (root.height > MAX_DEPTH) this.#refuse(TOO_DEEP, head(root).start);
    return root;
  }

  /** The list under a key may stand in the key's own column. */
  #block(indent: number, depth: number, isUnderKey = false, isAnchored = false): Node {
    const text = this.#text;
    const { column, at } = text;
    if (this.#isOver(indent, isUnderKey)) return this.#scalar('', at);
    if (text.isAt('-')) return this.#blockList(column, depth);
    if (text.isAt('?') || text.isAt(':')) return this.#blockMapping(column, depth, at);
    const anchor = this.#anchor();
    if (text.at > at && text.onNewLine)
      return this.#keep(
        anchor,
        isAnchored ? this.#scalar('', at) : this.#block(indent, depth, isUnderKey, true),
      );
    const node = this.#keep(anchor, this.#inline(indent, depth, false));
    return text.onNewLine || !text.isAt(':') ? node : this.#blockMapping(column, depth, at, node);
  }

  #isOver(indent: number, isUnderKey: boolean): boolean {
    const text = this.#text;
    if (!text.next) return true;
    return (
      text.onNewLine && text.column <= indent && !(isUnderKey && text.column === indent && text.isAt('-'))
    );
  }

  #blockList(column: number, depth: number): Node {
    const [text, start] = [this.#text, this.#enter(depth)];
    const members: Node[] = [];
    while (text.column === column && text.isAt('-')) {
      text.pass();
      members.push(this.#block(column, depth + 1));
      this.#passStrayText(column, depth);
    }
    return this.#list(members, start);
  }

  #blockMapping(column: number, depth: number, start: number, firstKey?: Node): Node {
    const text = this.#text;
    this.#enter(depth);
    const pairs: Node[] = [];
    for (let key = firstKey; key || (text.next && text.column === column); key = undefined) {
      key ??= this.#blockKey(column, depth + 1);
      const hasValue = text.isAt(':') && (!text.onNewLine || text.column === column);
      if (hasValue) text.pass();
      pairs.push(key, hasValue ? this.#block(column, depth + 1, true) : this.#scalar('', text.at));
      this.#passStrayText(column, depth);
    }
    return this.#mapping(pairs, start);
  }

  #blockKey(column: number, depth: number): Node {
    const text = this.#text;
    if (text.isAt('-')) return this.#blockList(column, depth);
    if (text.isAt(':')) return this.#scalar('', text.at);
    if (!text.isAt('?')) return this.#keep(this.#anchor(), this.#inline(column, depth, false));
    text.pass();
    return this.#block(column, depth, true);
  }

  /** What follows a value, and belongs to nothing, is a mistake that the parser will name. */
  #passStrayText(column: number, depth: number): void {
    while (!this.#isOver(column, false)) this.#block(column, depth + 1);
  }

  #inline(indent: number, depth: number, inBrackets: boolean): Node {
    const text = this.#text;
    const { next, at } = text;
    if (next === '[' || next === '{') return this.#brackets(indent, depth);
    if (next === '*') return this.#alias(depth);
    if (next === '"' || next === "'") return this.#scalar(text.quoted(next, indent), at, 'double');
    if (next === '|' || next === '>') return this.#scalar(text.block(indent), at, 'block');
    const isEmpty = !next || text.isAt(':') || (inBrackets && ',]}'.includes(next));
    return this.#scalar(isEmpty ? '' : text.plain(indent, inBrackets), at);
  }

  #brackets(indent: number, depth: number): Node {
    const [text, start] = [this.#text, this.#enter(depth)];
    const isList = text.next === '[';
    const members: Node[] = [];
    const isClosing = (): boolean => text.next === ']' || text.next === '}';
    for (text.pass(); !isClosing() && !this.#isOver(indent, false); ) {
      if (text.isAt('?')) text.pass();
      const first = this.#keep(this.#anchor(), this.#inline(indent, depth + 1, true));
      const hasValue = text.next === ':';
      if (hasValue) text.pass();
      const value = hasValue ? this.#keep(this.#anchor(), this.#inline(indent, depth + 1, true)) : undefined;
      if (!isList) members.push(first, value ?? this.#scalar('', text.at));
      else members.push(value ? this.#mapping([first, value], first.start) : first);
      if (text.next === ',') text.pass();
    }
    if (isClosing()) text.pass();
    return isList ? this.#list(members, start) : this.#mapping(members, start);
  }

  /** Passes over a tag too. */
  #anchor(): string | undefined {
    const text = this.#text;
    let anchor: string | undefined;
    for (let { next } = text; next === '&' || next === '!'; next = text.onNewLine ? '' : text.next) {
      const name = text.name();
      if (next === '&') anchor = name;
    }
    if (anchor !== undefined) this.#anchors.delete(anchor);
    return anchor;
  }

  #keep(anchor: string | undefined, node: Node): Node {
    if (anchor !== undefined) this.#anchors.set(anchor, node);
    return node;
  }

  #alias(depth: number): Node {
    const start = this.#count();
    const target = this.#anchors.get(this.#text.name());
    if (!target) return broken({ start, end: this.#text.end });
    this.#aliased += target.weight;
    if (this.#aliased > MAX_NODES) this.#refuse(TOO_MANY_NODES, start);
    if (depth + target.height > MAX_DEPTH) this.#refuse(TOO_DEEP, start);
    return target;
  }

  #scalar(text: string, start: number, style: Scalar['style'] = 'plain'): Scalar {
    this.#count();
    const end = Math.max(start, this.#text.end);
    return { kind: 'scalar', text, style, start, end, weight: weightOf(text), height: 0 };
  }

  #list(members: Node[], start: number): Node {
    this.#count();
    const { weight, height } = sizeOf(members);
    // A copy has no room to spare, which a million short lists would each keep.
    return { kind: 'list', items: members.slice(), start, end: this.#text.end, weight, height };
  }

  /** `pairs` has each key, and then its value. */
  #mapping(pairs: Node[], start: number): Node {
    this.#count();
    const entries = pairs.length > 0 ? new Map<string, Entry>() : NO_ENTRIES;
    const [merged, kept]: [Node[][], Node[]] = [[], []];
    const add = (entry: Entry): void => {
      if (entries.has(entry.key.text)) return;
      entries.set(entry.key.text, entry);
      kept.push(entry.key, entry.value);
    };
    for (let at = 0; at < pairs.length; at += 2) {
      const [key, value] = [pairs[at], pairs[at + 1]];
      if (key?.kind !== 'scalar' || !value) return broken({ start, end: this.#text.end });
      if (key.text === '<<' && key.style === 'plain')
        merged.push(value.kind === 'list' ? items(value) : [value]);
      else add({ key, value });
    }
    for (const sources of merged)
      for (const source of sources) if (source.kind === 'mapping') source.entries.forEach(add);
    const { weight, height } = sizeOf(kept);
    return { kind: 'mapping', entries, partial: false, start, end: this.#text.end, weight, height };
  }

  /** Each of these two gives the present place. */
  #enter(depth: number): number {
    if (depth >= MAX_DEPTH) this.#refuse(TOO_DEEP, this.#text.at);
    return this.#text.at;
  }

  #count(): number {
    if (++this.#written > this.room) this.#refuse(TOO_MANY_NODES, this.#text.at);
    return this.#text.at;
  }

  #refuse(message: string, start: number): never {
    const at = Math.max(0, Math.min(start, this.report.source.text.length - 1));
    this.report.add('limit', { start: at, end: at + 1 }, message);
    throw new OverLimit();
  }
}
