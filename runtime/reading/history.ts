// A run's checkpoints. These fields are the JSON of `pawl history`, so each is a promise.
import { momentsUpTo } from '../core/apply/timeline';
import type { Tree } from '../core/event-fields';
import type { Recorded } from '../core/events';
import type { Checkpoint, State } from '../core/state';
import { asStoreError, problem } from '../errors';
import { compareAll } from '../git/checkpoints/diff';
import { localDisk } from '../store/disk';
import { storeOfRun } from '../store/layout';
import type { Change, CheckpointKind } from '../summary';
import { Fold } from './fold';
import { nextStages } from './rewinds';
import { iso } from './summarize';

export interface CheckpointSummary {
  id: string;
  kind: CheckpointKind;
  stage: string | null;
  /** An attempt's number, a step's name, or the cause of a rescue's restore. */
  name: string | null;
  time: string;
  tree: string | null;
  /** The stages that a run goes on with from here. */
  next: string[];
  /** A stage's are since it began, and any other's since the checkpoint before. Null if the files are not stored. */
  changes: Change[] | null;
  /** Whether a rewind has taken the run back past it. */
  undone: boolean;
}

export interface History {
  id: string;
  /** Oldest first. */
  checkpoints: CheckpointSummary[];
}

export interface TracedCheckpoint extends Checkpoint {
  /** The files that it is compared with. */
  from: Tree;
  next: string[];
}

/** Folds a run, noting what only the moment of each checkpoint can tell. */
export function traceCheckpoints(dir: string): { state: State; traced: TracedCheckpoint[] } {
  const traced: TracedCheckpoint[] = [];
  let last: Tree = null;
  let restoring = false;
  const note = (event: Recorded, state: State): void => {
    // What a restore brought back is not the next checkpoint's doing.
    if (event.type === 'run-rewound' || (event.type === 'restore-finished' && restoring))
      last = state.progress.workspace.tree;
    if (event.type === 'restore-started' || event.type === 'restore-finished')
      restoring = event.type === 'restore-started';
    for (const checkpoint of state.checkpoints.slice(traced.length)) {
      const { kind, stage, tree, isolated } = checkpoint;
      const node = state.progress.byPath.get(stage ?? '');
      // A merge is told against the workspace, and what happens in a worktree against that worktree's start.
      const own =
        isolated !== undefined || (kind === 'stage' && node?.directory === state.progress.workspace);
      const base = own ? (node?.base ?? node?.directory.worktree?.origin) : null;
      traced.push({
        ...checkpoint,
        tree: isolated ?? tree,
        from: event.type === 'worktree-rescued' ? event.from : (base ?? last ?? tree),
        next: nextStages(state),
      });
      if (isolated === undefined) last = tree;
    }
  };
  return { state: new Fold(dir, localDisk, note).state, traced };
}

export async function readHistory(dir: string): Promise<History> {
  const { state, traced } = traceCheckpoints(dir);
  const standing = new Set(momentsUpTo(state.tip).map(({ position }) => position));
  const pairs = traced.map(({ from, tree }) => (from && tree ? { from, to: tree } : null));
  const changes = await compareAll(storeOfRun(dir), pairs).catch(asStoreError(dir));
  const checkpoints = traced.map(({ id, kind, stage, name, time, tree, next, at }, index) => ({
    id,
    kind,
    stage,
    name,
    // A fork's start has the time of the fork, which is after that of the checkpoints it inherits.
    time: iso(kind === 'start' ? Math.min(time, traced[1]?.time ?? time) : time),
    tree,
    next,
    changes: changes[index] ?? null,
    undone: !standing.has(at),
  }));
  return { id: state.id, checkpoints };
}

/** The checkpoint that a person named. */
export function knownCheckpoint<C extends Checkpoint>(run: string, checkpoints: C[], id: string): C {
  const found = checkpoints.find((checkpoint) => checkpoint.id === id);
  if (found) return found;
  const near = checkpoints
    .filter((other) => other.id === `c${id.replace(/^c/i, '')}`)
    .map((other) => other.id);
  throw problem('unknown-checkpoint', { run, id, near });
}
