// `run --detach`: a second Pawl drives the run, and reports to this one until the run has started.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, PawlError } from '../../runtime/errors';
import type { RunEvent } from '../../runtime/progress';
import type { RunSummary } from '../../runtime/summary';
import { bundle } from '../../runtime/system/installation';
import { cancelOnSignals, EXIT, EXIT_OF_STATUS } from '../exit';
import type { DriveOptions } from './run-action';
import { type StartRequest, startOrResume } from './start-or-resume';

type ChildMessage =
  | { event: RunEvent }
  | { run: RunSummary }
  | { refusal: Pick<PawlError, 'code' | 'kind' | 'message' | 'next'> }
  | { fault: string };

/** Resolves once the run has started, or has stopped without starting. */
export function startDetached(
  job: StartRequest,
  { observer, signal, remote, takeOver }: DriveOptions,
): Promise<RunSummary> {
  const child = spawn(process.execPath, [bundle('cli'), 'run', '--detach'], {
    env: { ...lastingEnvironment(), PAWL_DETACHED: '1' },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    detached: true,
    windowsHide: true,
  });
  const cancel = (): unknown => child.kill('SIGTERM');
  signal.addEventListener('abort', cancel);
  return new Promise<RunSummary>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code, by) =>
      reject(new Error(`the detached process ended (${by ?? code}) before the run started`)),
    );
    child.on('message', (report: ChildMessage) => {
      if ('event' in report) observer(report.event);
      else if ('run' in report) resolve(report.run);
      else
        reject(
          'fault' in report ? new Error(report.fault) : new PawlError(report.refusal.code, report.refusal),
        );
    });
    child.send({ job, sharing: { remote, takeOver } });
  }).finally(() => {
    signal.removeEventListener('abort', cancel);
    if (child.connected) child.disconnect();
    child.unref();
  });
}

/** The index that git gives a hook may be a lock file, which is gone once the hook has returned. */
function lastingEnvironment(): NodeJS.ProcessEnv {
  const { GIT_INDEX_FILE, ...others } = process.env;
  return GIT_INDEX_FILE?.endsWith('.lock') ? others : process.env;
}

export function isDetached(): boolean {
  return process.env.PAWL_DETACHED === '1' && process.send !== undefined;
}

/** Runs in the detached process: takes the request from the parent, and drives the run. */
export async function serveDetached(): Promise<number> {
  const signal = cancelOnSignals();
  const [{ job, sharing }] = await once(process, 'message');
  let started: RunSummary | undefined;
  // With a callback, `send` does not throw when the parent has exited.
  const report = (message: ChildMessage): Promise<unknown> =>
    new Promise((resolve) => (started ? resolve(null) : process.send?.(message, resolve)));
  try {
    const run = await startOrResume(job, {
      ...sharing,
      signal,
      observer: (event) => void report({ event }),
      onStarted(summary) {
        void report({ run: summary });
        started = summary;
      },
    });
    await report({ run });
    return EXIT_OF_STATUS[run.status];
  } catch (error) {
    const message = messageOf(error);
    if (started) appendFileSync(join(started.dir, 'detached.log'), `${message}\n`);
    if (!(error instanceof PawlError)) await report({ fault: message });
    else await report({ refusal: { code: error.code, kind: error.kind, message, next: error.next } });
    return error instanceof PawlError ? EXIT[error.kind] : EXIT.unexpected;
  }
}
