// The launches that are live, in a file for whoever cleans up after the owner. It is never synced, since a crash
// of the machine ends them anyway. After a header, each has a line of fixed width: one write, and sh can read it.
import { closeSync, openSync, readFileSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../system/files';
import { processes } from '../../system/processes';
import type { ProcessTree } from './process-tree';

const LINE_BYTES = 64;

export function pidFilePath(dir: string): string {
  return join(dir, 'processes');
}

/**
 * Identifies the run's folder across a move. A copy gets another, since its file names the original's live
 * processes.
 */
function identityOf(dir: string): string {
  const { dev, ino } = statSync(dir, { bigint: true });
  return `${dev}:${ino}`;
}

export class PidFile {
  private fd: number | undefined;
  private readonly headerBytes: number;
  private readonly tokens: (string | undefined)[] = [];

  constructor(dir: string, privateFolder: string) {
    const header = `${JSON.stringify({ epoch: processes.epoch(), folder: identityOf(dir), privateFolder })}\n`;
    this.headerBytes = Buffer.byteLength(header);
    writeFileSync(pidFilePath(dir), header);
    this.fd = openSync(pidFilePath(dir), 'r+');
  }

  /** Adds a launch, or updates the one with that token. */
  note({ token, pid, start }: ProcessTree): void {
    let line = this.tokens.indexOf(token);
    if (line < 0) line = this.tokens.indexOf(undefined);
    if (line < 0) line = this.tokens.length;
    this.write(line, `${token} ${pid} ${start}`);
    this.tokens[line] = token;
  }

  remove(token: string): void {
    const line = this.tokens.indexOf(token);
    if (line < 0) return;
    this.tokens[line] = undefined;
    this.write(line, '');
  }

  /** Leaves the file as it stands. */
  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }

  private write(line: number, text: string): void {
    if (this.fd === undefined) return;
    writeSync(this.fd, `${text.padEnd(LINE_BYTES - 1)}\n`, this.headerBytes + line * LINE_BYTES);
  }
}

/** What an owner left. Pids from another boot, machine or container say nothing about processes here. */
export function readPidFile(dir: string): { trees: ProcessTree[]; privateFolder?: string } {
  try {
    const [header = '', ...lines] = readFileSync(pidFilePath(dir), 'utf8').split('\n');
    const { epoch, folder, privateFolder }: Record<string, unknown> = JSON.parse(header) ?? {};
    if (folder !== identityOf(dir)) return { trees: [] };
    const trees = epoch === processes.epoch() ? lines.flatMap(parseLine) : [];
    return { trees, privateFolder: String(privateFolder) };
  } catch (error) {
    // A crash of the machine may leave any bytes in a file that was not synced.
    if (errorCode(error) === 'ENOENT' || error instanceof SyntaxError) return { trees: [] };
    throw error;
  }
}

function parseLine(line: string): ProcessTree[] {
  const [, token, pid, start] = /^(\w+) (\d+) (\d+) *$/.exec(line) ?? [];
  return token ? [{ token, pid: Number(pid), start: Number(start) }] : [];
}

export function removePidFile(dir: string): void {
  rmSync(pidFilePath(dir), { force: true });
}
