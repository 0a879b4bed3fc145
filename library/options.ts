// The options that the library's functions share, and their checks.
import { resolve } from 'node:path';
import {
  callback,
  demand,
  flag,
  oneOf,
  optional,
  type Rule,
  ruleOf,
  shape,
  words,
} from '../runtime/errors/argument-rules';
import type { RunEvent } from '../runtime/progress';
import { findRun } from '../runtime/reading/runs';
import { locateStore } from '../runtime/store/find-store';
import { storeOfRun } from '../runtime/store/layout';

/** A run's id, or its summary, which leads to it from any folder. */
export type RunRef = string | { id: string; dir: string };

export interface FindOptions {
  /** The folder to work as if started in. By default, the process's own. */
  cwd?: string;
}

export interface DriveOptions extends FindOptions {
  /** Hears each event as it happens. If it throws, the run is cancelled and the call rejects with that. */
  onEvent?: (event: RunEvent) => void;
  /** Aborting it cancels the run. */
  signal?: AbortSignal;
  /** Pauses the run once this stage has finished. */
  until?: string;
  /** How many stages may work at once. By default 4, or what the run last had. */
  jobs?: number;
}

export interface ResumeOptions extends DriveOptions {
  /** Needed if a restore would undo changes that were made after the run stopped. */
  files?: 'restore' | 'keep';
  /** Needed if the pipeline has changed. */
  plan?: 'pinned' | 'accept';
}

export interface RedoOptions extends ResumeOptions {
  /** The paths of stages and instances to do again, followed by those that need them. */
  redo?: string[];
  /** Redoes each stage and instance that failed under `on-fail: continue`. */
  failed?: boolean;
  /** A note for the feedback of the next attempts. */
  message?: string;
}

export const FIND: Record<keyof FindOptions, Rule> = { cwd: optional(words) };

export const DRIVE: Record<keyof DriveOptions, Rule> = {
  ...FIND,
  onEvent: optional(callback),
  signal: optional(ruleOf('an AbortSignal', (value) => value instanceof AbortSignal)),
  until: optional(words),
  jobs: optional(ruleOf('a whole number from 1', (value) => Number.isInteger(value) && Number(value) > 0)),
};

export const RESUME: Record<keyof ResumeOptions, Rule> = {
  ...DRIVE,
  files: optional(oneOf('restore', 'keep')),
  plan: optional(oneOf('pinned', 'accept')),
};

export const REDO: Record<keyof RedoOptions, Rule> = {
  ...RESUME,
  redo: optional(
    ruleOf(
      "a list of at least one stage's path",
      (value) => Array.isArray(value) && value.length > 0 && value.every((path) => typeof path === 'string'),
    ),
  ),
  failed: optional(flag),
  message: optional(words),
};

const RUN_REF = ruleOf("a run's id or summary", (value) => {
  const { id, dir } = Object(value);
  return typeof value === 'string' || (typeof id === 'string' && typeof dir === 'string');
});

/** Checks a call's arguments, and gives the folder of its run. */
export function folderOf(run: RunRef, options: FindOptions, rules: Record<string, Rule>): string {
  demand(RUN_REF, run, 'run');
  demand(shape(rules), options, 'options');
  const cwd = resolve(options.cwd ?? '.');
  return typeof run === 'string'
    ? findRun(locateStore(cwd), run, cwd)
    : findRun({ dir: storeOfRun(resolve(cwd, run.dir)), home: null }, run.id, cwd);
}
