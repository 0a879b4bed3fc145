// A run in a remote. `refs/pawl/runs/ID` is a commit, whose parent is the push before, and which holds:
//   push.json      who pushed, when, and how far the journal goes
//   manifest.json  a bundle's manifest
//   entries.jsonl  a bundle's entries: the files of the run's folder
//   content/       each of those files in pieces, under the hash of its path
//   trees/         every checkpoint, under its id
//   files/         the latest checkpoint again, at a path that lets git send deltas

import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import { storeOfRun } from '../layout';
import type { Cursor } from '../records';

export const PUSH_FORMAT = 1;

/** A file that grows is sent from its last piece on. */
export const PIECE_BYTES = 256 * 1024;

export const RUN_REFS = 'refs/pawl/runs/';

export function runRef(run: string): string {
  return RUN_REFS + run;
}

/** A ref for each decision that was made elsewhere. They are apart from the run's, which only its owner moves. */
export function decisionRefs(run?: string): string {
  return `refs/pawl/decisions/${run === undefined ? '' : `${run}/`}`;
}

/** What travels to and from workers. */
export function workRefs(run: string): string {
  return `refs/pawl/work/${run}/`;
}

/** The starts of `once` effects by a run and its forks, which share a `mark`. */
export function claimsRef(mark: string): string {
  return `refs/pawl/effects/${mark}`;
}

export function contentFolder(path: string): string {
  return hash('sha1', path).replace(/^../, 'content/$&/');
}

export interface Push {
  format: number;
  machine: string;
  /** Tells two clones on one machine apart. */
  store: string;
  time: number;
  /** Whether its owner was going on with the run. */
  running: boolean;
  /** The run's own, which tells it from another with its id, and that of its family. */
  seed: string;
  mark: string;
  journal: Pick<Cursor, 'offset' | 'sum'>;
}

export function storeIdentity(storeDir: string): string {
  return hash('sha256', `${hostname()}\0${storeDir}`).slice(0, 16);
}

export function isPush(value: unknown): value is Push {
  const { machine, store, time, running, seed, mark, journal } = Object(value);
  return (
    [machine, store, seed, journal?.sum].every((each) => typeof each === 'string') &&
    typeof mark === 'string' &&
    /^\w+$/.test(mark) &&
    typeof running === 'boolean' &&
    Number.isSafeInteger(journal.offset) &&
    typeof time === 'number' &&
    !Number.isNaN(new Date(time).getTime())
  );
}

/** `dir` is this store's copy of the run, whose lock tells whether this store's own process is alive. */
export function isRunningElsewhere(dir: string, { running, store }: Push): boolean {
  return running && store !== storeIdentity(storeOfRun(dir));
}
