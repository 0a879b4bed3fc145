// Finding and reading runs.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { nearest } from '../../compiler/reporting/suggest';
import type { EventOf, Recorded } from '../core/events';
import type { State } from '../core/state';
import { isNewer, PawlError, problem, storeError } from '../errors';
import { isLinkedWorktree } from '../git/repository/repository';
import { ownerOfFolder } from '../git/worktrees/worktrees';
import { localDisk } from '../store/disk';
import { realPath, repositoryAt, type Store } from '../store/find-store';
import { readFirstEvent } from '../store/journal-reader';
import {
  isView,
  journalFile,
  loadedMark,
  lockFile,
  runsFolder,
  storeOfRun,
  viewsFolder,
} from '../store/layout';
import { isLocked } from '../store/lock';
import { isInside, resolveLocation } from '../store/run-location';
import type { RunSummary } from '../summary';
import { errorCode } from '../system/files';
import { Fold } from './fold';
import { summarize } from './summarize';

export interface DamagedRun {
  id: string;
  dir: string;
  status: 'damaged';
  reason: string;
  /** A newer Pawl made it, and it needs that one rather than a repair. */
  newer: boolean;
}

export function readRun(dir: string): RunSummary {
  return new RunFollower(dir).read();
}

/** Newest first. A run that cannot be read harms no other. */
export function listRuns(store: Store): (RunSummary | DamagedRun)[] {
  return catalog(store).map(readOrDamaged);
}

/** The folder of the run with that id or, with none, of the latest run in the folder's workspace. */
export function findRun(store: Store, id: string | undefined, folder: string): string {
  if (id === undefined) {
    const [latest] = runsAround(store, folder);
    if (!latest) throw problem('no-runs', { folder });
    return latest.dir;
  }
  const ids = idsWithViews(store);
  if (ids.includes(id)) return runFolder(store, id);
  const near = new Set([...ids.filter((other) => id.length > 1 && other.includes(id)), ...nearest(id, ids)]);
  throw problem('unknown-run', { id, near: [...near].slice(0, 3) });
}

/** The folder of the only run that needs a person, in the folder's workspace. */
export function findWaitingRun(store: Store, folder: string): string {
  const runs = runsAround(store, folder).map(readOrDamaged);
  const waiting = runs.filter((run) => run.status !== 'damaged' && run.waiting.length > 0);
  // A newer Pawl's run may be the one that waits, which reading it will say.
  const only = waiting[0] ?? runs.find((run) => 'newer' in run && run.newer);
  if (!only) throw problem('none-waiting');
  if (waiting.length > 1) throw problem('several-waiting', { runs: waiting.map(({ id }) => id) });
  return only.dir;
}

/** The latest run on the files that the pipeline is among or, failing that, its latest in a worktree. */
export function latestRunOf(store: Store, file: string): string | undefined {
  const path = pipelinePath(file);
  const runs = catalog(store).filter(({ pipeline }) => pipeline === path);
  return (runs.find(({ inWorktree }) => !inWorktree) ?? runs[0])?.dir;
}

/** A pipeline's path as runs know it. A linked file works in the folder of the link. */
export function pipelinePath(file: string): string {
  return join(realPath(dirname(resolve(file))), basename(file));
}

/** The runs whose workspace or pipeline the folder belongs to or, failing that, those of its work tree. */
function runsAround(store: Store, folder: string): CatalogEntry[] {
  const here = realPath(folder);
  const all = catalog(store);
  const owner = ownerOfFolder(here);
  // In a run's worktree, a later run of the checkout is not the one that is meant, even if it is damaged.
  const started = all.filter(({ dir, workspace }) => dir === owner || (workspace && holds(workspace, here)));
  if (started.some(({ dir }) => dir === owner)) return started;
  const own = all.filter(
    ({ workspace, pipeline }) =>
      !workspace || !pipeline || holds(workspace, here) || dirname(pipeline) === here,
  );
  if (own.length > 0) return own;
  const top = repositoryAt(here)?.top ?? here;
  return all.filter(({ workspace }) => workspace && holds(top, workspace));
}

/** Whether a folder is inside another, and not in a git worktree that lies within that. */
function holds(outer: string, folder: string): boolean {
  if (!isInside(outer, folder)) return false;
  for (let at = folder; at.length > outer.length; at = dirname(at)) if (isLinkedWorktree(at)) return false;
  return true;
}

function readOrDamaged({ id, dir }: CatalogEntry): RunSummary | DamagedRun {
  try {
    return readRun(dir);
  } catch (error) {
    if (error instanceof PawlError)
      return { id, dir, status: 'damaged', reason: error.message, newer: isNewer(error) };
    throw error;
  }
}

/** Undefined if Pawl refuses, for a caller whose next step meets the same refusal or can do without. */
export function unlessRefused<T>(find: () => T): T | undefined {
  try {
    return find();
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}

/** Refuses a run that `gc` has removed since it was found. */
export function checkStillThere(dir: string): void {
  if (isView(dir) && existsSync(dir)) return;
  findRun({ dir: storeOfRun(dir), home: null }, basename(dir), dir);
}

// The runs of a store, known from their first events alone unless they were loaded.

export interface CatalogEntry {
  id: string;
  dir: string;
  started: number;
  /** Unknown where the first record is damaged. */
  workspace?: string;
  pipeline?: string;
  inWorktree?: boolean;
}

export function runIds(store: Store): string[] {
  try {
    return readdirSync(runsFolder(store.dir), { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
      .map(({ name }) => name);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw storeError(error, store.dir);
  }
}

function idsWithViews(store: Store): string[] {
  return [...new Set([...runIds(store), ...(store.views ?? [])])];
}

export function runFolder({ dir, views }: Store, id: string): string {
  return join(views?.has(id) ? viewsFolder(dir) : runsFolder(dir), id);
}

/** Newest first. */
export function catalog(store: Store): CatalogEntry[] {
  return idsWithViews(store)
    .map((id) => catalogEntry(store, id))
    .sort((a, b) => b.started - a.started);
}

export function catalogEntry(store: Store, id: string): CatalogEntry {
  const dir = runFolder(store, id);
  try {
    const { time, ...first } = readFirstEvent(localDisk, dir) as Recorded<EventOf<'run-started'>>;
    const { location } = existsSync(loadedMark(dir)) ? new Fold(dir).state : first;
    const inWorktree = location.worktree !== undefined;
    return { id, dir, started: time, ...resolveLocation(dir, location), inWorktree };
  } catch {
    // Reading the run will name the damage. Here it must only not hide the other runs.
    return { id, dir, started: statSync(dir, { throwIfNoEntry: false })?.birthtimeMs ?? 0 };
  }
}

/** Reads a run again and again, at the cost of what is new. */
export class RunFollower {
  private fold: Fold | undefined;
  private inode: number | undefined;

  /** `listen` is asked for a new listener each time that the journal must be read from its start. */
  constructor(
    readonly dir: string,
    private readonly listen?: () => (event: Recorded, state: State) => void,
  ) {}

  read(): RunSummary {
    return this.readWhole().run;
  }

  /** The state is changed in place by the next reading. */
  readWhole(): { state: State; run: RunSummary } {
    try {
      // A repair or a load puts another file in the journal's place.
      const inode = statSync(journalFile(this.dir), { throwIfNoEntry: false })?.ino;
      if (inode !== this.inode) this.fold = undefined;
      this.inode = inode;
      this.fold?.catchUp();
      this.fold ??= new Fold(this.dir, localDisk, this.listen?.());
      for (;;) {
        const { state, view } = this.fold;
        if (state.rest || (view ? view.running : isLocked(lockFile(this.dir))))
          return { state, run: summarize(state, 'running') };
        // The owner may have come to rest and left between the reading and the probe.
        if (!this.fold.catchUp()) return { state, run: summarize(state, 'interrupted') };
      }
    } catch (error) {
      this.fold = undefined;
      throw storeError(error, this.dir);
    }
  }
}
