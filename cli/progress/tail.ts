import type { Line } from '../terminal/line';
import { LineSplitter } from '../terminal/splitter';
import { outputLines } from '../views/stage';

export const LIVE_TAIL = 6;
export const KEPT_TAIL = 12;

/** The end of a command's output. */
export class Tail {
  private readonly splitter = new LineSplitter();
  private lines: string[] = [];

  add(text: string): void {
    this.lines = [...this.lines, ...this.splitter.push(text).slice(-KEPT_TAIL)].slice(-KEPT_TAIL);
  }

  last(rows: number): Line[] {
    return rows > 0 ? outputLines([...this.lines, ...this.splitter.peek()].slice(-rows)) : [];
  }
}
