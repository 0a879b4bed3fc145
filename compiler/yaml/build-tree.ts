// Turns the library's document into the compiler's tree, resolving aliases and merges within the limits.
import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type YAMLMap } from 'yaml';
import { MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY_NODES } from '../files/limits';
import type { Span } from '../files/source';
import type { Report } from '../reporting/report';
import { closestMatch } from '../reporting/suggest';
import { quote } from '../reporting/wording';
import { quoted } from './edit';
import { isInBrackets } from './folds';
import { inDoubleBraces } from './quoting';
import { broken, type Entry, isEmpty, items, type Node, type Scalar, sizeOf, weightOf } from './tree';

const STYLES: Record<string, Scalar['style']> = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
};

/** An alias shares its anchor's node, so a diagnostic points at the text to change. */
export class TreeBuilder {
  readonly #report: Report;
  readonly #reported: Set<number>;
  /** Null while the anchor's own value is being built. */
  readonly #anchors = new Map<string, Node | null>();
  #aliasedWeight = 0;
  overLimit = false;

  /** `reported` holds the offsets of values whose mistakes have been reported. */
  constructor(report: Report, reported: Set<number>) {
    this.#report = report;
    this.#reported = reported;
  }

  build(parsed: ParsedNode, depth = 0): Node {
    const at = { start: parsed.range[0], end: parsed.range[1] };
    if (isAlias(parsed)) return this.#resolve(parsed, at, depth);
    if (parsed.anchor) this.#anchors.set(parsed.anchor, null);
    let node: Node;
    if (isScalar(parsed)) node = this.#scalar(parsed.source, STYLES[parsed.type ?? 'PLAIN'] ?? 'block', at);
    else if (isMap(parsed)) node = this.#mapping(parsed, at, depth);
    else {
      const built = parsed.items.map((item) => this.build(item, depth + 1));
      node = { kind: 'list', items: built, ...this.#measure(built, at) };
    }
    if (parsed.anchor) this.#anchors.set(parsed.anchor, node);
    return node;
  }

  #scalar(text: string, style: Scalar['style'], at: Span): Node {
    if (this.#reported.has(at.start)) return broken(at);
    if (text.includes('\0')) {
      this.#report.add(
        'encoding',
        at,
        'This text holds a NUL character, which no program can be given. Remove it.',
      );
      return broken(at);
    }
    const weight = weightOf(text);
    return { kind: 'scalar', text, style, start: at.start, end: this.#trimmedEnd(at), weight, height: 0 };
  }

  #mapping(parsed: YAMLMap.Parsed, at: Span, depth: number): Node {
    const entries = new Map<string, Entry>();
    const merged: Node[] = [];
    let partial = false;
    // If the first key is repeated, a "- " is probably missing, so later repeats are not reported.
    let missingDash = false;
    for (const pair of parsed.items) {
      const key = this.build(pair.key, depth + 1);
      const value = pair.value ? this.build(pair.value, depth + 1) : this.#scalar('', 'plain', key);
      if (key.kind !== 'scalar') {
        if (key.kind !== 'broken') this.#refuseKey(key, at);
        return broken(at);
      }
      const earlier = entries.get(key.text);
      if (key.text === '<<' && key.style === 'plain') {
        for (const source of value.kind === 'list' ? items(value) : [value]) merged.push(source);
      } else if (earlier) {
        const { line } = this.#report.source.range(earlier.key);
        const fix = 'Remove one, or add the "- " that starts a new item.';
        if (!missingDash)
          this.#report.add('duplicate-key', key, `${quote(key.text)} is already set on line ${line}. ${fix}`);
        missingDash ||= entries.keys().next().value === key.text;
        partial = true;
      } else
        entries.set(key.text, {
          key,
          value: isEmpty(value) ? { ...value, start: key.start, end: key.end } : value,
        });
    }
    for (const source of merged) {
      if (source.kind === 'mapping') {
        for (const [name, entry] of source.entries) if (!entries.has(name)) entries.set(name, entry);
      } else if (source.kind !== 'broken') {
        this.#report.add(
          'bad-alias',
          source,
          '"<<" merges only mappings. Give it an alias of one, or a list of such aliases.',
        );
      }
      partial ||= source.kind !== 'mapping' || source.partial;
    }
    const children: Node[] = [];
    for (const { key, value } of entries.values()) children.push(key, value);
    return { kind: 'mapping', entries, partial, ...this.#measure(children, at) };
  }

  #refuseKey(key: Node, mapping: Span): void {
    const { source } = this.#report;
    if (/^\{\{.*\}\}$/.test(source.slice(mapping))) {
      const { message, fix } = inDoubleBraces(source, mapping, isInBrackets(source, mapping));
      this.#report.add('needs-quotes', mapping, message, fix);
    } else {
      const message =
        'A key must be text. To write an expression, use "${{ }}"; to write braces or brackets, put the value in quotes.';
      this.#report.add('needs-quotes', key, message);
    }
  }

  #resolve({ source: name }: Alias, at: Span, depth: number): Node {
    const target = this.#anchors.get(name);
    const alias = quote(`*${name}`);
    if (target === null) {
      this.#report.add(
        'bad-alias',
        at,
        `${alias} is inside its own anchor, so it would never end. Remove it.`,
      );
    } else if (!target) {
      const near = this.#report.didYouMean(name, this.#anchors.keys());
      const advice = near ?? 'If it is text, such as a glob, put it in quotes.';
      const meant = near && closestMatch(name, this.#anchors.keys());
      const isGlob = !near && /[./*]/.test(name);
      const text = meant ? `*${meant}` : isGlob && quoted(`*${name}`);
      const title = meant ? `Change to ${quote(`*${meant}`)}` : 'Put it in quotes';
      this.#report.add(
        'bad-alias',
        at,
        `YAML reads ${alias} as an alias, but no anchor above has that name. ${advice}`,
        text ? { title, edits: [{ ...at, text }] } : undefined,
      );
    } else {
      this.#aliasedWeight += target.weight;
      if (this.#aliasedWeight > MAX_NODES) this.refuse(at, TOO_MANY_NODES);
      else if (depth + target.height > MAX_DEPTH) this.refuse(at, TOO_DEEP);
      else return target;
    }
    return broken(at);
  }

  refuse(at: Span, message: string): void {
    if (!this.overLimit) this.#report.add('limit', at, message);
    this.overLimit = true;
  }

  #measure(children: Node[], at: Span): Span & { weight: number; height: number } {
    const { weight, height } = sizeOf(children);
    return { start: at.start, end: this.#trimmedEnd(at), weight, height };
  }

  /** The library's range for a block includes the line ending after it. */
  #trimmedEnd({ start, end }: Span): number {
    let last = end;
    while (last > start && ' \r\n'.includes(this.#report.source.text.charAt(last - 1))) last--;
    return last;
  }
}
