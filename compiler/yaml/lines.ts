// Steps through a text for the quick reader, from one line with content to the next.
import { Layout } from './layout';

/** Ends a quick reading. Made once, since an error costs a stack trace. */
export const UNUSUAL = new Error('This text is for the library to read.');

export class Lines {
  readonly text: string;
  readonly layout = new Layout();
  at = 0;
  /** The column at which the content of the present line starts, or -1 after the last line. */
  indent = 0;
  /** Where the last value ended, with the comment on its line. A block mapping or list ends there too. */
  reach = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Takes what a sticky pattern matches here. */
  take(pattern: RegExp): string | undefined {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  skip(character: string): boolean {
    if (this.text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  skipSpaces(): number {
    const start = this.at;
    while (this.text.charCodeAt(this.at) === 32) this.at++;
    return this.at - start;
  }

  /** Whether only a comment is left of the line. */
  get ended(): boolean {
    const next = this.text[this.at];
    return next === undefined || next === '\n' || next === '\r' || next === '#';
  }

  /** Passes the end of a line. False if it is not here. */
  skipEnding(): boolean {
    this.skip('\r');
    return this.skip('\n');
  }

  /** Leaves a line after its value. */
  finish(): void {
    this.reach = this.at;
    const spaces = this.skipSpaces();
    if (!this.ended) throw UNUSUAL;
    if (this.#comment()) {
      if (spaces === 0) throw UNUSUAL;
      this.reach = this.layout.comments.at(-1)?.end ?? this.at;
    }
    this.skipEnding();
    this.advance();
  }

  /** Goes from the start of a line to the next content. */
  advance(): void {
    let deepestComment = 0;
    do {
      this.indent = this.skipSpaces();
      if (this.#comment()) deepestComment = Math.max(deepestComment, this.indent);
    } while (this.skipEnding());
    if (this.at === this.text.length) this.indent = -1;
    // The library has rules of its own for which value such a comment is part of.
    if (deepestComment > Math.max(0, this.indent)) throw UNUSUAL;
  }

  #comment(): boolean {
    const start = this.at;
    if (this.text[start] !== '#') return false;
    this.layout.note(this.take(REST) ?? '', start, false);
    return true;
  }
}

export const REST = /[^\r\n]*/y;
