import { truncate, widthOf } from './layout';
import { type Line, render } from './line';
import type { Output } from './output';

const UP = '\x1b[A';
/** Rows are erased one by one: tmux treats "erase down" from the top row as a clear, and fills its history. */
const ERASE_ROW = '\r\x1b[2K';
const NO_AUTO_WRAP = '\x1b[?7l';
const AUTO_WRAP = '\x1b[?7h';

/**
 * The last rows of a terminal, redrawn in place. It leaves no mode set between frames, not even a
 * hidden cursor, because the process may be killed at any instant.
 */
export class LiveRegion {
  private widths: number[] = [];

  constructor(private readonly output: Output) {}

  /** Prints `above` permanently, and draws `frame` under it in place of the last frame. */
  draw(above: Line[], frame: Line[]): void {
    const { columns, colour } = this.output;
    // If the terminal was narrowed, the last frame now wraps over more rows.
    const height = this.widths.reduce((sum, width) => sum + Math.max(1, Math.ceil(width / columns)), 0);
    const erase = height === 0 ? '' : ERASE_ROW + (UP + ERASE_ROW).repeat(height);
    const rows = frame.map((line) => truncate(line, columns - 1));
    const text = rows.map((row) => `${render(row, colour)}\n`).join('');
    this.widths = rows.map(widthOf);
    this.output.write(erase + this.output.format(above) + (text && NO_AUTO_WRAP + text + AUTO_WRAP));
  }

  /** Leaves the last frame where it is, once something else has written under it. */
  abandon(): void {
    this.widths = [];
  }
}
