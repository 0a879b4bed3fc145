// Tells whether this process came from a run's work, by the traces that a process inherits. Work can shed any one of
// them without meaning to, so there are three: a variable, a session and an open file.
import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readFileSync, realpathSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { ProcessEntry } from '../../system/process-table';
import { processes } from '../../system/processes';
import { endTrees, marker, type ProcessTree } from './process-tree';

/** Above the descriptors that scripts use, and below those that shells take for themselves. */
const TRACE_FD = 37;

function sessionsFile(dir: string): string {
  return join(dir, 'work-sessions');
}

function tokenOf(dir: string): string {
  const hash = createHash('sha256').update(realpathSync.native(dir)).digest('hex');
  return `RUN_${hash.slice(0, 20).toUpperCase()}`;
}

function variableOf(dir: string): string {
  return marker(tokenOf(dir));
}

/** Ends what finished work has left running, for a directory that other work is about to be given. */
export async function endBackgroundWork(dir: string): Promise<void> {
  const [start] = existsSync(sessionsFile(dir)) ? readLaunches(sessionsFile(dir)).values() : [];
  if (start !== undefined) await endTrees([{ token: tokenOf(dir), pid: 0, start }], 'stale');
}

/** Leaves the traces on what a run starts. They outlast its owner, as a process in the background may. */
export class WorkTraces {
  readonly variable: string;
  /** What follows the three standard streams. Only Linux shows another process's descriptors. */
  readonly stdio: (number | 'ignore')[];
  private readonly writing: number;
  private readonly reading: number;
  private readonly epoch = processes.epoch();
  private closed = false;

  constructor(dir: string) {
    this.variable = variableOf(dir);
    this.writing = openSync(sessionsFile(dir), 'a');
    this.reading = openSync(sessionsFile(dir), 'r');
    this.stdio = process.platform === 'linux' ? [...Array(TRACE_FD - 3).fill('ignore'), this.reading] : [];
  }

  note({ pid, start }: ProcessTree): void {
    if (!this.closed) writeSync(this.writing, `${pid} ${start} ${this.epoch}\n`);
  }

  close(): void {
    this.closed = true;
    for (const fd of [this.writing, this.reading]) closeSync(fd);
  }
}

export function descendsFromWork(dir: string): boolean {
  const file = sessionsFile(dir);
  if (!existsSync(file)) return false;
  const variable = variableOf(dir);
  if (variable in process.env) return true;
  const table = new Map(processes.list().map((entry) => [entry.pid, entry]));
  const launches = readLaunches(file);
  const inWorkSession = ({ session, start }: ProcessEntry): boolean => {
    const launched = launches.get(session);
    if (launched === undefined || start < launched - processes.startError) return false;
    // A stranger may since have been given the number.
    return (table.get(session)?.start ?? launched) <= launched;
  };
  return lineage(table).some(
    (entry) => entry.carries(variable) || inWorkSession(entry) || holds(entry, file),
  );
}

/** This process, its parent, and so on. */
function lineage(table: Map<number, ProcessEntry>): ProcessEntry[] {
  const line: ProcessEntry[] = [];
  for (let entry = table.get(process.pid); entry && !line.includes(entry); entry = table.get(entry.parent)) {
    // Windows goes on naming a parent that has ended, whose number a younger process may have.
    if (entry.start > (line.at(-1)?.start ?? entry.start)) break;
    line.push(entry);
  }
  return line;
}

/** The start of each session's leader, by its pid. */
function readLaunches(file: string): Map<number, number> {
  const epoch = processes.epoch();
  const lines = [...readFileSync(file, 'utf8').matchAll(/^(\d+) (\d+) (.*)$/gm)];
  return new Map(
    lines.filter((line) => line[3] === epoch).map(([, pid, start]) => [Number(pid), Number(start)]),
  );
}

function holds({ pid }: ProcessEntry, file: string): boolean {
  try {
    const [held, own] = [
      statSync(`/proc/${pid}/fd/${TRACE_FD}`, { bigint: true }),
      statSync(file, { bigint: true }),
    ];
    return held.dev === own.dev && held.ino === own.ino;
  } catch {
    // It has no such descriptor, or is another user's.
    return false;
  }
}
