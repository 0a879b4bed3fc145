import type { Line } from '../terminal/line';
import { LineSplitter } from '../terminal/line-splitter';
import { outputLines } from '../views/stage';

export const LIVE_TAIL = 6;
export const KEPT_TAIL = 12;
const LONGEST_LINE = 1000;

/** The end of a command's output. */
export class OutputTail {
  private readonly splitter = new LineSplitter();
  private lines: string[] = [];

  add(text: string): void {
    this.lines = [...this.lines, ...this.splitter.push(text).slice(-KEPT_TAIL).map(shorten)].slice(
      -KEPT_TAIL,
    );
  }

  last(rows: number): Line[] {
    return rows > 0 ? outputLines([...this.lines, ...this.splitter.peek().map(shorten)].slice(-rows)) : [];
  }
}

/** Cuts a very long line, which would otherwise be measured again on every frame. */
function shorten(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
}
