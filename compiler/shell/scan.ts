// Reads a script for sh or bash far enough to tell its commands from its comments and quoted text.
import { MAX_DEPTH } from '../files/limits';
import type { Span } from '../files/source';

export interface Word extends Span {
  /** The word without its quotes. Expansions stay as written. */
  text: string;
}

export interface Redirection {
  operator: string;
  target: Word;
  /** A here-document's lines, without the one that ends it. */
  document?: Span;
}

/** Words up to an operator. Reserved words, such as `if`, are among them. */
export interface SimpleCommand {
  words: Word[];
  /** The operator after it. A line's end, and the script's, is `;`. */
  next: string;
  /** Whether any redirection opens a file. */
  redirects: boolean;
  redirections: Redirection[];
  /** Whether the command is inside `$( )` or backticks. */
  substituted: boolean;
}

/** `document` is a here-document that expands variables. In `inert` text no variable can be expanded. */
export type Quoting = 'none' | 'single' | 'double' | 'document' | 'arithmetic' | 'inert';

export interface Scanned {
  commands: SimpleCommand[];
  /** Spans by their quoting, inner ones first. */
  regions: (Span & { quoting: Quoting })[];
}

const OPERATOR = /&&|\|\||;;&?|;&|\|&|[;&|()\n]/y;
const REDIRECT = /\d?(?:<<<|<<-?|&>>?|[<>]&|>>|>\||<>|[<>])/y;
const BLANKS = /(?:[ \t\r]|\\\n)*/y;

/** Never fails: an unclosed quote or bracket ends with the script. */
export function scan(text: string): Scanned {
  const scanner = new Scanner(text);
  scanner.list('', 0);
  return scanner;
}

class Scanner implements Scanned {
  readonly commands: SimpleCommand[] = [];
  readonly regions: Scanned['regions'] = [];
  readonly #text: string;
  #at = 0;
  /** Here-documents whose text starts on the next line. */
  #documents: Redirection[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** Reads commands, up to and with `closer`. */
  list(closer: string, depth: number): void {
    const fresh = (): SimpleCommand => ({
      words: [],
      next: ';',
      redirects: false,
      redirections: [],
      substituted: depth > 0,
    });
    let command = fresh();
    let open = 0;
    for (this.#take(BLANKS); this.#at < this.#text.length; this.#take(BLANKS)) {
      const character = this.#text[this.#at];
      if (character === closer && (open <= 0 || closer === '`')) {
        this.#at++;
        break;
      }
      if (character === '#') {
        this.#region('inert', () => this.#line());
        continue;
      }
      const redirect = this.#take(REDIRECT);
      const operator = redirect ? '' : this.#take(OPERATOR);
      if (redirect) {
        this.#take(BLANKS);
        const end = this.#word(closer, depth);
        const redirection = { operator: redirect, target: end };
        command.redirections.push(redirection);
        if (/^\d?<<-?$/.test(redirect)) this.#documents.push(redirection);
        command.redirects ||= !redirect.endsWith('&') && end.text !== '/dev/null';
      } else if (!operator) command.words.push(this.#word(closer, depth));
      else {
        if (operator === '\n') this.#skipDocuments();
        else command.next = operator;
        open += Number(operator === '(') - Number(operator === ')');
        if (operator !== '\n' || command.words.length > 0 || command.redirects) this.commands.push(command);
        command = fresh();
      }
    }
    if (command.words.length > 0 || command.redirects) this.commands.push(command);
  }

  #word(closer: string, depth: number): Word {
    const start = this.#at;
    let text = '';
    while (this.#at < this.#text.length) {
      const character = this.#text.charAt(this.#at);
      if (' \t\r\n;&|()<>'.includes(character) || character === closer) break;
      if (character === "'") text += this.#region('single', () => this.#quoted("'", () => this.#next(1)));
      else if (character === '"')
        text += this.#region('double', () => this.#quoted('"', () => this.#piece(depth)));
      else if (this.#text.startsWith("$'", this.#at)) {
        this.#at++;
        text += this.#region('inert', () => this.#quoted("'", () => this.#next(this.#sees('\\') ? 2 : 1)));
      } else text += this.#piece(depth);
    }
    return { text, start, end: this.#at };
  }

  #quoted(quote: string, piece: () => string): string {
    let text = '';
    for (this.#at++; this.#at < this.#text.length && !this.#sees(quote); ) text += piece();
    this.#next(1);
    return text;
  }

  /** A character, an escape or an expansion, outside single quotes. */
  #piece(depth: number): string {
    const start = this.#at;
    if (this.#sees('\\')) return this.#next(2).slice(1).replace('\n', '');
    if (this.#sees('$((')) this.#region('arithmetic', () => this.#balanced('(', ')'));
    else if (this.#sees('${')) this.#balanced('{', '}');
    else if ((this.#sees('$(') || this.#sees('`')) && depth < MAX_DEPTH) {
      const closer = this.#next(this.#sees('`') ? 1 : 2) === '`' ? '`' : ')';
      this.#region('none', () => this.list(closer, depth + 1));
    } else this.#at++;
    return this.#text.slice(start, this.#at);
  }

  #balanced(opener: string, closer: string): void {
    this.#at++;
    let open = 0;
    do {
      const character = this.#next(1);
      open += Number(character === opener) - Number(character === closer);
    } while (open > 0 && this.#at < this.#text.length);
  }

  #skipDocuments(): void {
    for (const redirection of this.#documents.splice(0)) {
      const [end, indented] = [redirection.target, redirection.operator.endsWith('-')];
      const document = { start: this.#at, end: this.#at };
      redirection.document = document;
      const quoted = end.end - end.start !== end.text.length;
      this.#region(quoted ? 'inert' : 'document', () => {
        while (this.#at < this.#text.length) {
          const line = this.#line();
          this.#next(1);
          if ((indented ? line.replace(/^\t+/, '') : line) === end.text) return;
          document.end = this.#at;
        }
      });
    }
  }

  #region<T>(quoting: Quoting, read: () => T): T {
    const start = this.#at;
    const result = read();
    this.regions.push({ start, end: this.#at, quoting });
    return result;
  }

  #line(): string {
    const end = this.#text.indexOf('\n', this.#at);
    return this.#next((end < 0 ? this.#text.length : end) - this.#at);
  }

  #sees(text: string): boolean {
    return this.#text.startsWith(text, this.#at);
  }

  #next(length: number): string {
    const text = this.#text.slice(this.#at, this.#at + length);
    this.#at += text.length;
    return text;
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    return this.#next(pattern.exec(this.#text)?.[0].length ?? 0);
  }
}
