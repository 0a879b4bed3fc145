// The restores that a run has made, and what it would take to undo one without moving a stage.
import type { Recorded } from '../core/events';
import { ancestorsOf, directoryOfRestore } from '../core/stage-queries';
import type { Directory } from '../core/stage-state';
import type { State } from '../core/state';
import { asStoreError, problem } from '../errors';
import type { RestoreCause } from '../progress';
import { localDisk } from '../store/disk';
import type { Change } from '../summary';
import { Fold } from './fold';
import { folderOf } from './review';
import { withScratchStore } from './scratch-store';

export interface Restored {
  /** The rescue, which has the files from before. */
  checkpoint: string;
  /** Times are in milliseconds since 1970. */
  time: number;
  stage: string | null;
  cause: RestoreCause;
  paths: string[];
  /** Where the files are. Null for a worktree that is gone. */
  folder: string | null;
  /** Whether a person's command led straight to it, with no work in between. */
  commanded: boolean;
  /** It keeps what was written before this time. */
  since: number;
  /** Those of `paths` that a person is known to have edited since then. */
  edited: string[];
}

/** How to make the restored files what they were. */
export interface Undoing {
  folder: string | null;
  /** The files as they are, which may not be stored, and the rescue's. */
  from: string;
  to: string;
  /** `mode` is git's, and null for a file to delete. */
  changes: (Change & { mode: string | null })[];
  /** The changed paths that have been written again since the restore, and those of them that the run has no copy of. */
  rewritten: string[];
  unsaved: string[];
}

interface Traced extends Omit<Restored, 'folder'> {
  directory: Directory;
  rescue: string;
  /** The files that it left, if it has finished. */
  left: string | null;
  /** Made by the run that this one was forked from, or before it was brought to these files. */
  inherited: boolean;
}

const COMMANDED: RestoreCause[] = ['resume', 'retry', 'continue', 'load'];

class RestoreTracer {
  readonly restores: Traced[] = [];
  /** When each unfinished stage began, and when each path was last found edited. */
  private readonly began = new Map<string, number>();
  private readonly edits = new Map<string, number>();
  /** The stages that have worked since a person's last command, with null for any. */
  private readonly worked = new Set<string | null>();
  /** The restore of a person's edits that this command began with. What it restores next is only work. */
  private putBack: Traced | undefined;

  hear(event: Recorded, state: State): void {
    switch (event.type) {
      case 'run-forked':
      case 'workspace-replaced':
        for (const each of this.restores) each.inherited = true;
        this.edits.clear();
        break;
      case 'request-decided':
        this.worked.clear();
        // A decision that was left in a remote is taken up by the command that loads the run.
        if (this.putBack?.cause !== 'load') this.putBack = undefined;
        break;
      case 'run-rested':
      case 'run-interrupted':
        this.worked.clear();
        this.putBack = undefined;
        break;
      case 'attempt-started':
        if (!this.began.has(event.stage)) this.began.set(event.stage, event.time);
        break;
      case 'stage-finished':
        if (event.status === 'passed') this.began.delete(event.stage);
        break;
      case 'work-started': {
        const node = state.progress.byPath.get(event.stage);
        for (const { path } of node ? [node, ...ancestorsOf(node)] : []) this.worked.add(path);
        this.worked.add(null);
        break;
      }
      case 'edits-found':
        for (const path of event.paths) this.edits.set(path, event.time);
        break;
      case 'restore-started':
        this.add(event, state);
        break;
      case 'restore-finished':
        for (const each of this.restores) if (each.stage === event.stage) each.left ??= event.tree;
        if (this.putBack && !this.worked.has(null)) this.putBack.left = this.putBack.directory.tree;
    }
  }

  private add(
    event: Recorded & { type: 'restore-started' },
    { progress, checkpoints, ownedSince }: State,
  ): void {
    const { stage, cause, paths, rescue, target, time } = event;
    const checkpoint = checkpoints.at(-1)?.id;
    if (!checkpoint || !rescue || paths.length === 0) return;
    const node = progress.byPath.get(stage ?? '');
    const directory = node ? directoryOfRestore(node, event) : progress.workspace;
    const since = this.began.get(stage ?? '') ?? ownedSince;
    const isNext =
      COMMANDED.includes(cause) && !directory.worktree && !this.worked.has(stage) && !this.putBack;
    const commanded = target !== undefined || isNext;
    const edited = paths.filter((path) => (this.edits.get(path) ?? 0) > since);
    for (const path of edited) this.edits.delete(path);
    const left = target ?? null;
    this.restores.push({
      checkpoint,
      time,
      stage,
      cause,
      paths,
      commanded,
      since,
      edited,
      directory,
      rescue,
      left,
      inherited: false,
    });
    if (target || cause === 'load') this.putBack = this.restores.at(-1);
  }
}

function trace(dir: string): { state: State; restores: Traced[] } {
  const tracer = new RestoreTracer();
  const { state } = new Fold(dir, localDisk, (event, now) => tracer.hear(event, now));
  return { state, restores: tracer.restores };
}

/** Those that were made on its present files after a time, oldest first. */
export function readRestores(dir: string, after: number): Restored[] {
  const { state, restores } = trace(dir);
  return restores
    .filter(({ time, inherited }) => time > after && !inherited)
    .map(({ directory, rescue: _rescue, left: _left, inherited: _inherited, ...restored }) => ({
      ...restored,
      folder: folderOf(state, directory),
    }));
}

/** It touches no file. */
export async function planUndo(dir: string, checkpoint: string): Promise<Undoing> {
  const { state, restores } = trace(dir);
  const restore = restores.find((each) => each.checkpoint === checkpoint);
  if (!restore || !state.coverage)
    throw problem('unknown-checkpoint', { run: state.id, id: checkpoint, near: [] });
  const { directory, rescue } = restore;
  const latest = directory.tree ?? rescue;
  const left = restore.left ?? latest;
  const paths = new Set(restore.paths);
  return withScratchStore(dir, folderOf(state, directory), state.coverage, async ({ files, root }) => {
    const now = root ? await files.snapshot() : left;
    const target = await files.withPathsFrom(now, rescue, (path) => paths.has(path));
    // This also has what no snapshot covers, where it is in the way.
    const from = root ? (await files.prepareRestore(now, target)).rescue : now;
    const [undone = [], ...others] = await files.differences(
      [target, left, latest].map((to) => ({ from, to })),
    );
    const [sinceRestore, sinceSaved] = others.map((found) => new Set(found.map(({ path }) => path)));
    const rewritten = undone.filter(({ path }) => sinceRestore?.has(path));
    return {
      folder: root,
      from,
      to: rescue,
      changes: undone.map(({ path, before, after }): Undoing['changes'][number] => ({
        path,
        kind: before && after ? 'modified' : after ? 'added' : 'deleted',
        mode: after?.mode ?? null,
      })),
      rewritten: rewritten.map(({ path }) => path),
      unsaved: rewritten
        .filter(({ path, before }) => before && sinceSaved?.has(path))
        .map(({ path }) => path),
    };
  }).catch(asStoreError(dir));
}
