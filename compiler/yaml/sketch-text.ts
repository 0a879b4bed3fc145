// Steps over YAML text, a scalar or a gap at a time. It takes any text, and says nothing of mistakes.
import { CST } from 'yaml';

const PLAIN_END = /[\r\n]|:(?![^ \t\r\n])|[ \t](?=#)/g;
const PLAIN_END_IN_BRACKETS = /[\r\n,[\]{}]|:(?![^ \t\r\n,[\]{}])|[ \t](?=#)/g;
const NAME_END = /[ \t\r\n,[\]{}]/g;
const LINE_END = /[\r\n]/g;
const NOT_BLANK = /[^ \t\r\n]/g;
const IN_QUOTES = { '"': /["\\\n]/g, "'": /['\n]/g };
const DOCUMENT_MARK = /(?:---|\.\.\.)(?![^ \t\r\n])|%.*/y;

/** Wherever a method takes `indent`, a line that is indented no further than that ends the scalar. */
export class SketchText {
  at = 0;
  /** Where the last token ends. */
  end = 0;
  /** Whether a line has begun since then. */
  onNewLine = true;
  #lineStart = 0;

  constructor(private readonly text: string) {
    this.#skipGap();
  }

  /** Empty at the end of the text. */
  get next(): string {
    return this.text.charAt(this.at);
  }

  get column(): number {
    return this.at - this.#lineStart;
  }

  /** Whether the next token is this "-", "?" or ":", and not text that starts with it. */
  isAt(indicator: string): boolean {
    return this.next === indicator && ' \t\r\n'.includes(this.text.charAt(this.at + 1));
  }

  /** Goes to the token after the one that ends at `end`. */
  pass(end = this.at + 1): void {
    this.at = this.end = end;
    this.onNewLine = false;
    this.#skipGap();
  }

  /** Of an anchor, an alias or a tag. */
  name(): string {
    const start = this.at + 1;
    this.pass(this.#find(NAME_END, start));
    return this.text.slice(start, this.end);
  }

  plain(indent: number, inBrackets: boolean): string {
    const [start, ending] = [this.at, inBrackets ? PLAIN_END_IN_BRACKETS : PLAIN_END];
    let [lines, goesOn] = [0, true];
    for (; goesOn; lines++) {
      const end = this.#find(ending, this.at + 1);
      this.pass(end);
      goesOn =
        this.onNewLine &&
        this.column > indent &&
        this.#find(ending, this.at) > this.at &&
        this.#find(NOT_BLANK, end) === this.at;
    }
    const source = this.text.slice(start, this.end).trimEnd();
    return lines > 1 ? decode('scalar', source) : source;
  }

  quoted(quote: '"' | "'", indent: number): string {
    const start = this.at;
    let [at, isLiteral] = [this.#find(IN_QUOTES[quote], start + 1), true];
    for (; at < this.text.length; at = this.#find(IN_QUOTES[quote], at + 1)) {
      const [character, after] = [this.text[at], this.text[at + 1]];
      if (character === quote && (quote === '"' || after !== quote)) break;
      isLiteral = false;
      if (character === '\n') {
        const below = this.#nextLine(at);
        if (below - this.#lineStart <= indent) break;
        at = below - 1;
      } else if (after !== '\n') at++;
    }
    const isClosed = this.text[at] === quote;
    this.pass(isClosed ? at + 1 : Math.min(at, this.text.length));
    if (isLiteral || !isClosed) return this.text.slice(start + 1, at);
    return decode(
      quote === '"' ? 'double-quoted-scalar' : 'single-quoted-scalar',
      this.text.slice(start, at + 1),
    );
  }

  /** After `|` or `>`. It leaves out blank lines and all indents. */
  block(indent: number): string {
    const start = this.#find(LINE_END, this.at);
    const isIndentGiven = /^..?\d/.test(this.text.slice(this.at, start));
    let [end, least] = [start, indent + 1];
    for (let at = this.#nextLine(end); at < this.text.length; at = this.#nextLine(end)) {
      if (at - this.#lineStart < least) break;
      if (end === start && !isIndentGiven) least = at - this.#lineStart;
      end = this.#find(LINE_END, at);
    }
    this.pass(end);
    return this.text
      .slice(start, end)
      .replace(/[\r\n]\s*/g, '\n')
      .trim();
  }

  #skipGap(): void {
    for (;;) {
      const { next } = this;
      if (next === ' ' || next === '\t' || next === '\r') this.at++;
      else if (next === '#') this.at = this.#find(LINE_END, this.at);
      else if (next === '\n') {
        this.#lineStart = ++this.at;
        this.onNewLine = true;
      } else {
        DOCUMENT_MARK.lastIndex = this.at;
        if (this.column > 0 || !DOCUMENT_MARK.test(this.text)) return;
        this.at = DOCUMENT_MARK.lastIndex;
      }
    }
  }

  /** From the end of a line, to the text of the next that has any. */
  #nextLine(from: number): number {
    const at = this.#find(NOT_BLANK, from);
    this.#lineStart = this.text.lastIndexOf('\n', at) + 1;
    return at;
  }

  /** Where the character is that the pattern matches, or else the end of the text. */
  #find(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex - 1 : this.text.length;
  }
}

function decode(type: CST.FlowScalar['type'], source: string): string {
  return CST.resolveAsScalar({ type, source, offset: 0, indent: 0 }, false, () => {}).value;
}
