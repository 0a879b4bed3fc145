// Starting, resuming, deciding, stopping and reading runs.

import { resolve } from 'node:path';
import { problem } from '../runtime/errors';
import { demand, flag, optional, shape, text, variants, words } from '../runtime/errors/argument-rules';
import { cancelRun, pauseRun } from '../runtime/operations/pause-and-cancel';
import { decideRun, type Decision as Typed } from '../runtime/operations/record-decision';
import { resumeRun } from '../runtime/operations/resume';
import { listWithRemote } from '../runtime/operations/sharing/find';
import { startRun } from '../runtime/operations/start';
import type { RunOptions as OwnerOptions } from '../runtime/owner/drive-run';
import { type DamagedRun, readRun } from '../runtime/reading/runs';
import { locateStore } from '../runtime/store/find-store';
import type { RunSummary } from '../runtime/summary';
import { compileFile, pathOf } from './compile';
import {
  DRIVE,
  type DriveOptions,
  FIND,
  type FindOptions,
  folderOf,
  REDO,
  RESUME,
  type RedoOptions,
  type ResumeOptions,
  type RunRef,
  remoteOf,
} from './options';
import { asText, VALUES, valuesOf } from './values';

export interface RunOptions extends DriveOptions {
  /** JSON values, by name. */
  inputs?: object;
  /** The run's id. By default, a new one is made. */
  id?: string;
  /** Works in a worktree of its own, on the branch `pawl/RUN`. By default, the pipeline's `worktree`. */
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
export async function resume(run: RunRef, options: RedoOptions = {}): Promise<RunSummary> {
  const dir = await folderOf(run, options, REDO);
  const { files, plan, redo, failed, message } = options;
  return watched(options, (watch) =>
    resumeRun(dir, { compile: compileFile, files, plan, redo, failed, message, ...watch }),
  );
}

/** Asks a run to pause at its next checkpoint, and does not wait for that. */
export async function pause(run: RunRef, options: FindOptions = {}): Promise<RunSummary> {
  return pauseRun(await folderOf(run, options, FIND), remoteOf(options));
}

/** Stops a run, whoever owns it, and waits until its processes are gone. */
export async function cancel(run: RunRef, options: FindOptions = {}): Promise<RunSummary> {
  return cancelRun(await folderOf(run, options, FIND), undefined, remoteOf(options));
}

/** Reads a run as it stands. */
export async function status(run: RunRef, options: FindOptions = {}): Promise<RunSummary> {
  return readRun(await folderOf(run, options, FIND));
}

/** Reads the runs in the store, newest first. */
export async function list(options: FindOptions = {}): Promise<(RunSummary | DamagedRun)[]> {
  demand(shape(FIND), options, 'options');
  const folder = resolve(options.cwd ?? '.');
  return listWithRemote(locateStore(folder), { remote: remoteOf(options), folder });
}

/** `done` says that an effect in doubt happened, with its stage's outputs as `values`, and `redo` that it did not. */
export type Decision = {
  /** The id of an entry of `waiting`. The decision is refused once that is stale. */
  request?: string;
  /** The stage to decide, if several wait. */
  stage?: string;
  /** Who decides. By default, the system's user. */
  by?: string;
} & (
  | { kind: 'approve'; comment?: string }
  | { kind: 'reject'; comment: string }
  | { kind: 'answer'; values: object }
  | { kind: 'done'; values?: object }
  | { kind: 'redo' }
);

export interface DecideOptions extends ResumeOptions {
  /** False only records the decision. */
  resume?: boolean;
}

const ABOUT = { request: optional(words), stage: optional(words), by: optional(words) };

const DECISION = variants('kind', {
  approve: { ...ABOUT, comment: optional(text) },
  reject: { ...ABOUT, comment: words },
  answer: { ...ABOUT, values: VALUES },
  done: { ...ABOUT, values: optional(VALUES) },
  redo: ABOUT,
});

/** Decides what a run waits for, and continues it unless another owner is doing so. */
export async function decide(
  run: RunRef,
  decision: Decision,
  options: DecideOptions = {},
): Promise<RunSummary> {
  demand(DECISION, decision, 'decision');
  const dir = await folderOf(run, options, { ...RESUME, resume: optional(flag) });
  const { files, plan, resume = true } = options;
  return watched(options, (watch) =>
    decideRun(
      dir,
      { ...asTyped(decision), via: 'library' },
      { compile: compileFile, files, plan, resume, ...watch },
    ),
  );
}

function asTyped(decision: Decision): Typed {
  if (decision.kind !== 'answer' && decision.kind !== 'done') return decision;
  const { values = {}, ...rest } = decision;
  return { ...rest, text: asText(valuesOf(values, 'decision.values')) };
}

async function watched(
  options: ResumeOptions,
  move: (options: OwnerOptions) => Promise<RunSummary>,
): Promise<RunSummary> {
  const { onEvent, signal, until, jobs, takeOver } = options;
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const thrown: unknown[] = [];
  const observer: OwnerOptions['observer'] = (event) => {
    try {
      // An event shares its values with the run's state.
      if (thrown.length === 0) onEvent?.(structuredClone(event));
    } catch (error) {
      thrown.push(error);
      cancel();
    }
  };
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    const summary = await move({
      observer,
      signal: controller.signal,
      until,
      jobs,
      takeOver,
      remote: remoteOf(options),
    });
    if (thrown.length > 0) throw thrown[0];
    return summary;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}
