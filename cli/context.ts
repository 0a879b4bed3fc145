import { relative, resolve } from 'node:path';
import { isInside } from '../runtime/store/run-location';
import { Output } from './terminal/output';

/** What every command is given: the output streams, the output mode and the user's folder. */
export class Context {
  readonly out = new Output(process.stdout);
  readonly err = new Output(process.stderr);
  /** The folder of the user's shell, which `-C` does not change. Null if it has been deleted. */
  readonly shellFolder = currentFolder();
  json = false;
  prompts = true;
  /** From `--remote` or PAWL_REMOTE, for a command that takes the flag. It may hold a password. */
  remote: string | undefined;
  takeOver = false;
  /** What a suggested command needs in order to find runs where this one did. */
  remoteFlags: (command: string) => string[] = () => [];

  /** The stream for messages to people: standard error when `--json` takes standard output. */
  get human(): Output {
    return this.json ? this.err : this.out;
  }

  /** Whether prompts can be shown. Never in CI, where a job may have a terminal with nobody at it. */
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
