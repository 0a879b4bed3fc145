// Runs one command of an attempt, be it the work or a check, and keeps what it prints.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { formatDuration } from '../../compiler/duration';
import type { Job } from '../core/actions';
import { artifactsFolder } from '../core/folders';
import { describeExit, type Exit, type Launcher } from '../processes/launcher';
import type { Observer } from '../progress';
import { logFile } from '../store/layout';
import { LogWriter } from '../store/log';

/** Where and how a run's commands are started. */
export interface Site {
  launcher: Launcher;
  workspace: string;
  environment: Record<string, string>;
  observer: Observer;
}

export interface Outcome {
  exit: Exit;
  /** The end of its output. */
  tail: string;
}

export function outputsFile(job: Job): string {
  return join(job.dir, 'outputs');
}

export async function runCommand(
  site: Site,
  job: Job,
  criterion: string | null,
  signal: AbortSignal,
): Promise<Outcome> {
  const variables = prepareFolder(job, criterion === null);
  const log = new LogWriter(logFile(job.dir, criterion));
  const decoder = new StringDecoder();
  try {
    const exit = await site.launcher.run({
      command: job.command,
      cwd: resolve(site.workspace, job.cwd),
      env: { ...site.environment, ...job.env, ...variables },
      timeoutMs: job.timeoutMs,
      signal,
      onOutput(chunk) {
        log.write(chunk);
        site.observer({ type: 'output', stage: job.stage, criterion, text: decoder.write(chunk) });
      },
    });
    return { exit, tail: log.tail() };
  } finally {
    log.close();
  }
}

/** A whole sentence on how a command ended. */
export function explainExit(subject: string, exit: Exit, { timeoutMs }: Job): string {
  const limit = exit.kind === 'timed-out' && timeoutMs !== null ? ` after ${formatDuration(timeoutMs)}` : '';
  return `${subject} ${describeExit(exit)}${limit}`.replace(/\.?$/, '.');
}

/** Makes the files that a command is told about, and returns the variables that tell it. */
function prepareFolder(job: Job, clearOutputs: boolean): Record<string, string> {
  const variables = {
    PAWL_RUN_ID: job.run,
    PAWL_STAGE: job.stage,
    PAWL_ATTEMPT: String(job.attempt),
    PAWL_OUTPUT: outputsFile(job),
    PAWL_FEEDBACK: join(job.dir, 'feedback'),
    PAWL_ARTIFACTS: artifactsFolder(job.dir),
  };
  mkdirSync(variables.PAWL_ARTIFACTS, { recursive: true });
  writeFileSync(variables.PAWL_FEEDBACK, job.feedback);
  writeFileSync(variables.PAWL_OUTPUT, '', { flag: clearOutputs ? 'w' : 'a' });
  return variables;
}
