import { relative, resolve } from 'node:path';
import { isInside } from '../runtime/store/run-location';
import { Output } from './terminal/output';

/** Where a command was typed, and where its words go. */
export class Context {
  readonly out = new Output(process.stdout);
  readonly err = new Output(process.stderr);
  /** The folder of the user's shell, which `-C` does not change. Null if it has been deleted. */
  readonly shellFolder = currentFolder();
  json = false;
  prompts = true;

  /** Where words for people go, since with `--json` standard output is taken. */
  get human(): Output {
    return this.json ? this.err : this.out;
  }

  /** Some CI services give a job a terminal, with nobody at it. */
  get interactive(): boolean {
    const inCi = !['', '0', 'false'].includes(process.env.CI ?? '');
    return this.prompts && !this.json && !inCi && this.out.terminal && process.stdin.isTTY === true;
  }

  /** A path as the user's shell would take it: relative if it is under their folder. */
  path(path: string): string {
    const absolute = resolve(path);
    if (this.shellFolder === null || !isInside(this.shellFolder, absolute)) return absolute;
    return relative(this.shellFolder, absolute) || '.';
  }
}

export function currentFolder(): string | null {
  try {
    return process.cwd();
  } catch {
    return null;
  }
}
