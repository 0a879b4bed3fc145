// Fits lines to a terminal's columns, in which a wide character counts twice.
import { dim, type Line, render, type Span, textOf, WRAP } from './line';
import { escapeControls, withoutCiCommands } from './safe-text';

/** With less room than this beside an indent, the terminal's own wrapping reads better. */
const NARROWEST_WRAP = 16;

/** The library's Unicode patterns take milliseconds to load, and most text needs none of them. */
function stringWidth(text: string): number {
  if (/^[ -~✓✗…]*$/.test(text)) return text.length;
  const library: typeof import('fast-string-width') = require('fast-string-width');
  return library.default(text, { tabWidth: 8 });
}

export function widthOf(line: Line): number {
  return stringWidth(render(line, false));
}

/** Wraps a line into rows. A line with no `WRAP` mark stays whole, so that a command can be copied. */
export function wrap(line: Line, columns: number, colour: boolean): string[] {
  const mark = line.indexOf(WRAP);
  if (mark < 0 || widthOf(line) <= columns) return [render(line, colour)];
  const head = line.slice(0, mark);
  const margin = widthOf(head);
  if (columns - margin < NARROWEST_WRAP) return [render(line, colour)];
  // The library takes about 10 ms to load, and most commands wrap nothing.
  const { wrapAnsi }: typeof import('fast-wrap-ansi') = require('fast-wrap-ansi');
  return wrapAnsi(render(line.slice(mark), colour), columns - margin, { hard: true })
    .split('\n')
    .map((row, i) => withoutCiCommands((i === 0 ? render(head, colour) : ' '.repeat(margin)) + row));
}

function withText(span: Span, text: string): Span {
  return typeof span === 'string' ? text : { ...span, text };
}

/** The line cut to one row. */
export function truncate(line: Line, columns: number): Line {
  const spans = line.map((span) => withText(span, escapeControls(textOf(span)).replaceAll('\t', '  ')));
  // The rendered line is measured again after each cut, since rendering may add a space.
  let fitted = spans;
  for (let room = columns - 1; room >= 0 && widthOf(fitted) > columns; room--) {
    fitted = [...cut(spans, room), dim('…')];
  }
  return fitted;
}

function cut(spans: Line, columns: number): Line {
  const graphemes = new Intl.Segmenter();
  let room = columns;
  return spans.map((span) => {
    let text = '';
    for (const { segment } of graphemes.segment(textOf(span))) {
      room -= stringWidth(segment);
      if (room < 0) break;
      text += segment;
    }
    return withText(span, text);
  });
}

/** Rows of cells as lines with aligned columns. A column that is empty in every row takes no room. */
export function table(rows: Line[][]): Line[] {
  const sizes = rows.map((row) => row.map(widthOf));
  const widths: number[] = [];
  for (const row of sizes) for (const [i, size] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, size);
  return rows.map((row, at) => {
    const own = sizes[at] ?? [];
    const last = own.findLastIndex((size) => size > 0);
    return row.slice(0, last + 1).flatMap((cell, i) => {
      const width = widths[i] ?? 0;
      return i === last || width === 0 ? cell : [...cell, ' '.repeat(width - (own[i] ?? 0) + 2)];
    });
  });
}
