// Linux shows its processes in /proc. The fields are those of proc_pid_stat(5).
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { errorCode } from './files';
import type { ProcessEntry, ProcessTable } from './process-table';

/** Gives nothing for a process that has just ended or is another user's. */
function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes(errorCode(error) ?? '')) return '';
    throw error;
  }
}

function inspect(pid: number): ProcessEntry & { ended: boolean } {
  const stat = read(`/proc/${pid}/stat`);
  // The program's name comes before these, and may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state] = fields;
  let environment: string | undefined;
  return {
    pid,
    parent: Number(fields[1]),
    session: Number(fields[3]),
    start: Number(fields[19]),
    stopped: state === 'T',
    // A process whose first thread has ended shows as a zombie while its other threads run on.
    ended: stat === '' || state === 'X' || (state === 'Z' && Number(fields[17]) <= 1),
    carries(variable: string): boolean {
      environment ??= `\0${read(`/proc/${pid}/environ`)}`;
      return environment.includes(`\0${variable}=`);
    },
  };
}

export const procfs: ProcessTable = {
  list: () =>
    readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .map((name) => inspect(Number(name)))
      .filter((entry) => !entry.ended),
  isRunning: (pid) => !inspect(pid).ended,
  startOf: (pid) => inspect(pid).start,
  startError: 0,
  // Containers share the machine's boot, but each counts its own pids.
  epoch: () => `${read('/proc/sys/kernel/random/boot_id').trim()} ${readlinkSync('/proc/self/ns/pid')}`,
};
