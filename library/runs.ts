// Starting, resuming, stopping and reading runs.
import { resolve } from 'node:path';
import { problem } from '../runtime/errors';
import { demand, flag, optional, shape, text } from '../runtime/errors/argument-rules';
import { cancelRun, pauseRun } from '../runtime/operations/pause-and-cancel';
import { resumeRun } from '../runtime/operations/resume';
import { startRun } from '../runtime/operations/start';
import { type DamagedRun, listRuns, readRun } from '../runtime/reading/runs';
import { locateStore } from '../runtime/store/find-store';
import type { RunSummary } from '../runtime/summary';
import { compileFile, pathOf } from './compile';
import {
  DRIVE,
  type DriveOptions,
  FIND,
  type FindOptions,
  folderOf,
  RESUME,
  type ResumeOptions,
  type RunRef,
} from './options';
import { VALUES, valuesOf } from './values';
import { watched } from './watch';

export interface RunOptions extends DriveOptions {
  /** JSON values, by name. */
  inputs?: object;
  /** The run's id. By default, a new one is made. */
  id?: string;
  /** Works in a worktree of its own, on the branch `pawl/RUN`. */
  worktree?: boolean;
}

/** Runs a pipeline's file until the run comes to rest. A run that fails is a result, not an exception. */
export async function run(file: string, options: RunOptions = {}): Promise<RunSummary> {
  demand(
    shape({ ...DRIVE, inputs: optional(VALUES), id: optional(text), worktree: optional(flag) }),
    options,
    'options',
  );
  const path = pathOf(file, options);
  const { plan, diagnostics, sources } = compileFile(path);
  if (!plan) {
    const errors = diagnostics
      .filter(({ severity }) => severity === 'error')
      .map((found) => `${found.file}:${found.line}:${found.column}: ${found.message}`);
    throw problem('invalid-pipeline', { file: path, errors });
  }
  const inputs = valuesOf(options.inputs ?? {}, 'options.inputs');
  return watched(options, (watch) =>
    startRun({ file: path, plan, sources, inputs, id: options.id, worktree: options.worktree, ...watch }),
  );
}

/** Continues a run from where it stopped, until it comes to rest. */
export async function resume(run: RunRef, options: ResumeOptions = {}): Promise<RunSummary> {
  const dir = folderOf(run, options, RESUME);
  const { files, plan } = options;
  return watched(options, (watch) => resumeRun(dir, { compile: compileFile, files, plan, ...watch }));
}

/** Asks a run to pause at its next checkpoint, and does not wait for that. */
export async function pause(run: RunRef, options: FindOptions = {}): Promise<RunSummary> {
  return pauseRun(folderOf(run, options, FIND));
}

/** Stops a run, whoever owns it, and waits until its processes are gone. */
export async function cancel(run: RunRef, options: FindOptions = {}): Promise<RunSummary> {
  return cancelRun(folderOf(run, options, FIND));
}

/** Reads a run as it stands. */
export async function status(run: RunRef, options: FindOptions = {}): Promise<RunSummary> {
  return readRun(folderOf(run, options, FIND));
}

/** Reads the runs in the store, newest first. */
export async function list(options: FindOptions = {}): Promise<(RunSummary | DamagedRun)[]> {
  demand(shape(FIND), options, 'options');
  return listRuns(locateStore(resolve(options.cwd ?? '.')));
}
