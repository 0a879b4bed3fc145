// The process table of this system. macOS and Windows list theirs through a program, with wall-clock starts.
import { spawnSync } from 'node:child_process';
import { hostname } from 'node:os';
import type { ProcessEntry, ProcessTable } from './process-table';
import { procfs } from './procfs';

function listedBy(program: string, args: string[], parse: (line: string) => ProcessEntry[]): ProcessTable {
  const list = (): ProcessEntry[] => {
    const { error, status, stdout, stderr, pid } = spawnSync(program, args, {
      env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' },
      encoding: 'utf8',
      maxBuffer: Number.POSITIVE_INFINITY,
      windowsHide: true,
    });
    if (status !== 0) throw new Error(`Cannot list processes with ${program}: ${error?.message ?? stderr}`);
    return stdout
      .split('\n')
      .flatMap(parse)
      .filter((entry) => entry.pid !== pid);
  };
  return {
    list,
    isRunning: (pid) => list().some((entry) => entry.pid === pid),
    // Asking the program would cost more than most launches do.
    startOf: (pid) => Math.ceil(pid === process.pid ? performance.timeOrigin : Date.now()),
    startError: 2000,
    epoch: hostname,
  };
}

export function parsePs(line: string): ProcessEntry[] {
  const match = /^ *(\d+) +(\d+) +(\d+) +([^Z ])\S* +(\w+ \w+ +\d+ [\d:]+ \d+) (.*)/.exec(line);
  if (!match) return [];
  const [, pid, parent, group, state, start, commandAndEnvironment = ''] = match;
  return [
    {
      pid: Number(pid),
      parent: Number(parent),
      session: Number(group),
      start: Date.parse(`${start} UTC`),
      stopped: state === 'T',
      carries: (variable) => commandAndEnvironment.includes(` ${variable}=`),
    },
  ];
}

const CIM_QUERY =
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ' +
  "($_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()) -join ' ' }";

/** Windows shows neither groups nor environments, so there a tree is its leader's descendants. */
export function parseCim(line: string): ProcessEntry[] {
  const [pid, parent = 0, start] = line.trim().split(' ').map(Number);
  return pid && start ? [{ pid, parent, session: pid, start, stopped: false, carries: () => false }] : [];
}

function tableOf(platform: NodeJS.Platform): ProcessTable {
  if (platform === 'linux') return procfs;
  if (platform === 'win32') {
    return listedBy('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', CIM_QUERY], parseCim);
  }
  return listedBy('/bin/ps', ['-axwwE', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='], parsePs);
}

export const processes = tableOf(process.platform);

/** Spawn options for the leader of a new session, which has no terminal. Windows would open a window instead. */
export const OWN_SESSION = { detached: process.platform !== 'win32', windowsHide: true };
