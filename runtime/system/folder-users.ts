// Whether a process could still reach a folder's files without naming its path. Only Linux tells.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { errorCode } from './files';
import { procfs } from './procfs';

const TICKS_PER_SECOND = 100;

/** Now, in the unit of a process's start. */
export function processClock(): number {
  return Math.floor(uptime() * TICKS_PER_SECOND);
}

/**
 * Whether any process has its working folder, an open file or a mapped one in a folder that has had these `names`.
 * Another user's cannot be looked at, and counts if it started after `since`.
 */
export function isInUse(names: string[], since: number): boolean {
  if (process.platform !== 'linux') return true;
  return procfs.list().some(({ pid, session, start }) => {
    try {
      return openPaths(pid).some((text) => names.some((name) => text.includes(name)));
    } catch (error) {
      // The kernel's own threads have no session.
      return !hasGone(error) && start >= since && session !== 0;
    }
  });
}

function openPaths(pid: number): string[] {
  const links = ['cwd', ...readdirSync(`/proc/${pid}/fd`).map((fd) => `fd/${fd}`)];
  return [
    ...links.map((link) => readLink(`/proc/${pid}/${link}`)),
    readFileSync(`/proc/${pid}/maps`, 'utf8'),
  ];
}

function readLink(path: string): string {
  try {
    return readlinkSync(path);
  } catch (error) {
    if (hasGone(error)) return '';
    throw error;
  }
}

function hasGone(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ESRCH';
}
