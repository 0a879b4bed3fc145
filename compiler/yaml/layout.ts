import type { Span } from '../files/source';

/** Where the comments are, which only the lexer can tell from text that looks like one. */
export class Layout {
  readonly comments: Span[] = [];
  /** The scalars of more than one line. A block starts at its `|` or `>`. */
  readonly longValues: Span[] = [];
  #header: number | undefined;

  /** `unquoted` marks the text of a plain scalar or a block. */
  note(lexeme: string, start: number, unquoted: boolean): void {
    const first = lexeme.charAt(0);
    if (unquoted || first === '"' || first === "'") {
      if (this.#header !== undefined || lexeme.includes('\n'))
        this.longValues.push({ start: this.#header ?? start, end: start + lexeme.trimEnd().length - 1 });
      this.#header = undefined;
    } else if (first === '#') this.comments.push({ start, end: start + lexeme.trimEnd().length });
    else if (first === '|' || first === '>') this.#header = start;
  }
}
