import type { Range } from '../diagnostic';

/** Offsets into a text, in UTF-16 units. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A file's decoded text, which converts offsets to lines and columns. */
export class Source {
  readonly #lineStarts = [0];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    // Unlike `matchAll`, this allocates nothing for a line.
    const ending = /\r\n?|\n/g;
    while (ending.test(text)) this.#lineStarts.push(ending.lastIndex);
  }

  range({ start, end }: Span): Range {
    const [line, column] = this.#position(start);
    const [endLine, endColumn] = this.#position(Math.min(Math.max(start, end), this.text.length));
    return { line, column, endLine, endColumn };
  }

  /** The line that holds an offset, without its ending. */
  lineAt(offset: number): Span {
    const [line, column] = this.#position(offset);
    const start = offset - column + 1;
    let end = this.#lineStarts[line] ?? this.text.length;
    while (end > start && '\r\n'.includes(this.text.charAt(end - 1))) end--;
    return { start, end };
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  #position(offset: number): [line: number, column: number] {
    let [low, high] = [0, this.#lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return [low + 1, offset - (this.#lineStarts[low] ?? 0) + 1];
  }
}

/** The text with each span replaced. The edits are in order, and do not overlap. */
export function applyEdits(text: string, edits: (Span & { text: string })[]): string {
  const pieces = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return pieces.join('') + text.slice(edits.at(-1)?.end);
}

/** The text with each span filled with a letter, so that every offset still holds. */
export function blankOut(text: string, spans: Span[]): string {
  const edits = spans.map(({ start, end }) => ({ start, end, text: 'x'.repeat(end - start) }));
  return applyEdits(text, edits);
}
