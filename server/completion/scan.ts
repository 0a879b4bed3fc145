// Reads YAML by its indentation and brackets alone, since text that is being typed seldom parses.
import type { Edit } from '../../compiler/yaml/edit';
import { type Caret, type Frame, openFrame, type Scan, type Token } from './cursor';

const GAP = /(?:\s+|#[^\r\n]*|(?<![^\r\n\ufeff])---(?!\S))*/y;
const DASH = /-(?!\S)[ \t]*/y;
/** Spaces, an anchor and a tag. */
const LEAD = /[ \t]*(?:[&!][^\s,[\]{}]*[ \t]*)*/y;
const COLON = /[ \t]*:/y;

/** Undefined in a comment, and wherever else nothing can be written. */
export function scan(text: string, cursor: number): Scan | undefined {
  // A letter is inserted at the cursor, so that there is always a token there, even on a blank line.
  const { caret, repairs } = new Scanner(`${text.slice(0, cursor)}x${text.slice(cursor)}`, cursor).read();
  const back = (at: number): number => (at > cursor ? at - 1 : at);
  return (
    caret && {
      caret: { ...caret, token: { ...caret.token, end: back(caret.token.end) } },
      repairs: repairs.map((edit) => ({ ...edit, start: back(edit.start), end: back(edit.end) })),
    }
  );
}

class Scanner {
  caret: Caret | undefined;
  readonly repairs: Edit[] = [];
  private frame = openFrame('list', -1, false);
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly cursor: number,
  ) {
    this.frame.step = 0;
  }

  read(): this {
    while (this.pass(GAP) < this.text.length) {
      this.line();
      this.at = lineEnd(this.text, this.at);
    }
    return this;
  }

  private pass(pattern: RegExp): number {
    this.at = skip(pattern, this.text, this.at);
    return this.at;
  }

  private line(): void {
    const [first, indent] = [this.at, columnOf(this.text, this.at)];
    while (this.frame.parent && this.frame.indent > indent) this.frame = this.frame.parent;
    for (let dash = first; this.pass(DASH) > dash; dash = this.at) {
      this.enter('list', indent + dash - first);
      this.frame.step = Number(this.frame.step) + 1;
    }
    const column = indent + this.at - first;
    const start = this.pass(LEAD);
    const colon = this.text[start] === '#' ? undefined : colonOf(this.text, start);
    if (colon === undefined) {
      this.value(this.frame.indent === column ? 'entry' : 'block');
      return;
    }
    this.enter('mapping', column);
    this.key({ start, end: colon, style: 'plain', open: false });
    this.at = colon + 1;
    this.pass(LEAD);
    this.value('inline');
  }

  private enter(kind: Frame['kind'], column: number): void {
    const { parent, indent } = this.frame;
    // A list may stand at the indentation of its key.
    if (kind === 'mapping' && this.frame.kind === 'list' && indent === column && parent) this.frame = parent;
    if (this.frame.kind !== kind || this.frame.indent !== column)
      this.frame = openFrame(kind, column, false, this.frame);
  }

  private key(token: Token): void {
    this.frame.step = unquoted(this.text.slice(token.start, token.end).trim());
    if (!this.claim('key', token)) this.frame.values.set(this.frame.step, '');
  }

  private value(role: Caret['role']): void {
    const first = this.text.charAt(this.at);
    if ('#\r\n'.includes(first)) return;
    if (first === '[' || first === '{') this.flow();
    else this.scalar(role, readToken(this.text, this.at, this.frame.indent, false));
  }

  private scalar(role: Caret['role'], token: Token): void {
    const { start, end } = token;
    this.at = end;
    if (this.claim(role, token)) return;
    if (role !== 'entry') this.frame.values.set(this.frame.step, unquoted(this.text.slice(start, end)));
    if (role === 'entry' && !this.frame.flow) this.repairs.push({ start, end, text: '' });
    else if (token.open) this.repairs.push({ start: end, end, text: this.text.charAt(start) });
  }

  private claim(role: Caret['role'], token: Token): boolean {
    if (this.cursor < token.start || this.cursor >= token.end) return false;
    this.caret = { role, frame: this.frame, step: this.frame.step, token };
    return true;
  }

  private flow(): void {
    const holder = this.frame;
    let [end, wantsKey] = [this.at, false];
    do {
      const first = this.text.charAt(this.at);
      if (first === '[' || first === '{') {
        this.frame = openFrame(first === '[' ? 'list' : 'mapping', holder.indent, true, this.frame);
        this.frame.step = 0;
      } else if (first === ']' || first === '}') this.frame = this.frame.parent ?? holder;
      else if (first === ',' && this.frame.kind === 'list') this.frame.step = Number(this.frame.step) + 1;
      if ('[]{},:'.includes(first)) {
        wantsKey = first === '{' || (first === ',' && this.frame.kind === 'mapping');
        this.at++;
      } else if (first === '&' || first === '!') this.pass(LEAD);
      else this.flowScalar(wantsKey);
      end = this.at;
    } while (this.frame !== holder && this.goesOn(holder));
    for (; this.frame !== holder; this.frame = this.frame.parent ?? holder)
      this.repairs.push({ start: end, end, text: this.frame.kind === 'list' ? ']' : '}' });
    this.at = end;
  }

  private flowScalar(isKey: boolean): void {
    const token = readToken(this.text, this.at, this.frame.indent, true);
    if (isKey && skip(COLON, this.text, token.end) > token.end) this.key(token);
    else this.scalar(isKey ? 'entry' : 'inline', token);
    this.at = Math.max(token.end, token.start + 1);
  }

  /** Brackets that are left open end at a line that is indented no further than their key. */
  private goesOn({ indent }: Frame): boolean {
    const [from, next] = [this.at, this.pass(GAP)];
    if (next >= this.text.length) return false;
    if (!/[\r\n]/.test(this.text.slice(from, next))) return true;
    return columnOf(this.text, next) > indent || ']}'.includes(this.text.charAt(next));
  }
}

// Finds where a scalar ends. Indentation ends one that is left open, where a parser would take the rest of the file.

const QUOTED = { '"': /"[^"\\]*(?:\\[\s\S][^"\\]*)*"/y, "'": /'[^']*(?:''[^']*)*'(?!')/y };
const FLOW_PLAIN = /(?:\$\{\{(?:[^{}\]\r\n]*\}\})?|[^,[\]{}:#$\r\n]+|\$|:(?![\s,[\]{}]|$)|(?<!\s)#)*/y;
const LINE = /[^\r\n]*/y;
const SPACE = /\s*/y;

/** The end of what a sticky pattern matches at an offset, or else that offset. */
export function skip(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

function lineEnd(text: string, at: number): number {
  return skip(LINE, text, at);
}

export function columnOf(text: string, at: number): number {
  let start = at;
  while (start > 0 && !'\r\n\ufeff'.includes(text.charAt(start - 1))) start--;
  return at - start;
}

/** The offset of the colon, if the line goes on with a key. */
function colonOf(text: string, at: number): number | undefined {
  const line = text.slice(at, lineEnd(text, at));
  if (/^[[{|>]/.test(line)) return undefined;
  const found = (/^["']/.test(line) ? /(?<=^(?:"[^"]*"|'[^']*')):(?!\S)/ : /:(?!\S)|\s#/).exec(line);
  return found?.[0] === ':' ? at + found.index : undefined;
}

/** The end of the last line that carries on a value, being indented further than what holds it. */
function lastLineEnd(text: string, at: number, indent: number, carriesOn = (_at: number) => true): number {
  let end = lineEnd(text, at);
  for (let next = skip(SPACE, text, end); next < text.length; next = skip(SPACE, text, end)) {
    if (columnOf(text, next) <= indent || !carriesOn(next)) break;
    end = lineEnd(text, next);
  }
  return end;
}

function readToken(text: string, start: number, indent: number, flow: boolean): Token {
  const first = text.charAt(start);
  if (first === '"' || first === "'") {
    const style = first === '"' ? 'double' : 'single';
    const end = skip(QUOTED[first], text, start);
    const spansLines = /[\r\n]/.test(text.slice(start, end));
    const isText = (at: number): boolean => at < end && (!flow || colonOf(text, at) === undefined);
    if (end > start && (!spansLines || end <= lastLineEnd(text, start, indent, isText)))
      return { start, end, style, open: false };
    const line = text.slice(start, lineEnd(text, start));
    // Brackets that end the line are not part of an unclosed string, unless they close an expression.
    let length = line.length;
    while (flow && /[\s\]}]/.test(line.charAt(length - 1)) && !line.endsWith('}}', length)) length--;
    return { start, end: start + length, style, open: true };
  }
  if (!flow && (first === '|' || first === '>'))
    return { start, end: lastLineEnd(text, start, indent), style: 'block', open: false };
  const isText = (at: number): boolean =>
    indent >= 0 && !/^(?:#|-\s)/.test(text.slice(at, at + 2)) && colonOf(text, at) === undefined;
  const end = flow ? skip(FLOW_PLAIN, text, start) : lastLineEnd(text, start, indent, isText);
  const [written = ''] = text.slice(start, end).split(/\s#/, 1);
  return { start, end: start + written.trimEnd().length, style: 'plain', open: false };
}

function unquoted(text: string): string {
  return text.replace(/^["']|["']$/g, '');
}
