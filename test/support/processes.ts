// Launching commands in tests, and seeing which of their processes are alive.
import { spawnSync } from 'node:child_process';
import { until } from './pawl';

/** Asks ps rather than the code under test. A zombie has ended. */
export function alive(pid) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}

/** Waits until the work has written that many lines of pids to its file `pids`. */
export function pidsOf(scratch, count) {
  return until(() => {
    const pids = scratch.has('pids') ? scratch.read('pids').split('\n').slice(0, -1).map(Number) : [];
    return pids.length === count && pids;
  });
}

/** Runs a script, or a list of a program and its arguments, and gives its exit and output. */
export async function launchIn(scratch, launcher, work, options = {}) {
  const chunks = [];
  const exit = await launcher.run({
    command: Array.isArray(work) ? { argv: work } : { script: work, shell: options.shell ?? null },
    cwd: scratch.dir,
    env: process.env,
    timeoutMs: null,
    signal: new AbortController().signal,
    onOutput: (chunk) => chunks.push(chunk),
    ...options,
  });
  return { exit, output: Buffer.concat(chunks).toString() };
}

const stay = "sh -c 'echo $$ >> pids; exec sleep 300'";

/** A script whose children get away from it in every way that leaves a trail, and the pids it writes. */
export const SCATTERING = {
  script: [
    `${stay} &`,
    `(${stay} &)`,
    `(env -i ${stay} &)`,
    `(set -m; ${stay} &)`,
    ...(process.platform === 'linux' ? [`(setsid ${stay} &)`, `setsid env -i ${stay} &`] : []),
    'echo $$ >> pids',
    'wait',
  ].join('\n'),
  count: process.platform === 'linux' ? 7 : 5,
};
