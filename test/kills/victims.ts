// Finds a project's processes through /proc rather than through the code under test.
import { readdirSync, readFileSync } from 'node:fs';

export const canFindProcesses = process.platform === 'linux';

/** The live processes that have the project's own folder in their environment, which no other has. */
export function processesOf(project) {
  return readdirSync('/proc').flatMap((pid) => {
    if (!/^\d+$/.test(pid)) return [];
    try {
      const read = (name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
      if (!read('environ').split('\0').includes(`OUT=${project.env.OUT}`)) return [];
      const parent = Number(/^PPid:\s*(\d+)/m.exec(read('status'))[1]);
      return [{ pid: Number(pid), parent, command: read('cmdline').split('\0') }];
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}

/** Kills the command's watchdog first, and says whether it had one. */
export function killWithWatchdog(project, child) {
  // A stopped parent collects no child, so the watchdog's pid cannot pass to another process.
  if (!child.kill('SIGSTOP')) return false;
  const watchdog = processesOf(project).find(
    ({ parent, command }) => parent === child.pid && command.includes('pawl-watchdog'),
  );
  if (watchdog) process.kill(watchdog.pid, 'SIGKILL');
  child.kill('SIGKILL');
  return watchdog !== undefined;
}

/** Ends all of a project's processes as at one instant: none of them sees another die. */
export function killEverything(project) {
  const stopped = new Set<number>();
  const signal = (pid, name) => {
    try {
      process.kill(pid, name);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  };
  for (let size = -1; size < stopped.size; ) {
    size = stopped.size;
    for (const { pid } of processesOf(project)) {
      signal(pid, 'SIGSTOP');
      stopped.add(pid);
    }
  }
  for (const pid of stopped) signal(pid, 'SIGKILL');
}
