import { visible } from './safe-text';

/** A longer line is shown in pieces, so that output with no line ends cannot fill the memory. */
const LONGEST_LINE = 64 * 1024;

/** Turns a program's output, which comes in pieces of any size, into lines fit to show. */
export class LineSplitter {
  private rest = '';

  /** The lines that this text completes. */
  push(text: string): string[] {
    const lines = (this.rest + text).split('\n');
    this.rest = lines.pop() ?? '';
    return [...lines.map(visible), ...(this.rest.length > LONGEST_LINE ? this.flush() : [])];
  }

  /** The unfinished line, if there is one. */
  peek(): string[] {
    const line = visible(this.rest);
    return line === '' ? [] : [line];
  }

  flush(): string[] {
    const lines = this.peek();
    this.rest = '';
    return lines;
  }
}
