// The options that the library's functions share, and their checks.

import { existsSync } from 'node:fs';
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
import { namedRemote } from '../runtime/git/remote/named-remote';
import { findWithRemote } from '../runtime/operations/sharing/find';
import type { RunEvent } from '../runtime/progress';
import { findRun, readRun } from '../runtime/reading/runs';
import { locateStore } from '../runtime/store/find-store';
import { storeOfRun } from '../runtime/store/layout';
import { readView } from '../runtime/store/shared/note';

/** A run's id, or its summary, which leads to it from any folder. */
export type RunRef = string | { id: string; dir: string };

export interface FindOptions {
  /** The folder to work as if started in. By default, the process's own. */
  cwd?: string;
  /** The git remote that shares runs: a name or a URL. By default, `PAWL_REMOTE`. */
  remote?: string;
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
  /** Needed if the run was last seen running on another machine. */
  takeOver?: boolean;
}

export interface RedoOptions extends ResumeOptions {
  /** The paths of stages and instances to do again, followed by those that need them. */
  redo?: string[];
  /** Redoes each stage and instance that failed under `on-fail: continue`. */
  failed?: boolean;
  /** A note for the feedback of the next attempts. */
  message?: string;
}

export const FIND: Record<keyof FindOptions, Rule> = { cwd: optional(words), remote: optional(words) };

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
  takeOver: optional(flag),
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

export function remoteOf({ remote, cwd = '.' }: FindOptions): string | undefined {
  return namedRemote(remote, resolve(cwd));
}

/** Checks a call's arguments, and gives the folder of its run. That is its view, if a remote has more of it. */
export async function folderOf(
  run: RunRef,
  options: FindOptions,
  rules: Record<string, Rule>,
): Promise<string> {
  demand(RUN_REF, run, 'run');
  demand(shape(rules), options, 'options');
  const cwd = resolve(options.cwd ?? '.');
  const id = typeof run === 'string' ? run : run.id;
  const dir = typeof run === 'string' ? undefined : resolve(cwd, run.dir);
  const view = dir === undefined ? undefined : readView(dir);
  const store = dir === undefined ? locateStore(cwd) : { dir: storeOfRun(dir), home: null };
  const remote = remoteOf(options) ?? view?.remote;
  // A summary leads to its own clone, whose remotes are the ones that count.
  const folder =
    view?.top ??
    (dir !== undefined && remote !== undefined && existsSync(dir) ? readRun(dir).workspace : cwd);
  return findWithRemote(store, { remote, folder, id }, (found) => findRun(found, id, cwd));
}
