// Reads YAML by its indentation and brackets alone, since text that is being typed seldom parses.
import type { Edit } from '../../compiler/yaml/edit';
import { type Caret, type Frame, openFrame, type Scan, type Token } from './cursor';
import { colonOf, columnOf, lineEnd, readToken, skip, unquoted } from './tokens';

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
