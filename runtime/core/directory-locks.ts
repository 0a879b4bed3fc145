// Locks between the stages of one run: a directory has many readers or one writer, and the stages inside those.
import { deciderOf, doneBy } from '../../compiler/kinds';
import type { Stage } from '../../compiler/plan';
import type { Tree } from './event-fields';
import { ancestorsOf } from './stage-queries';
import type { Directory, Hold, StageState } from './stage-state';

export function newDirectory(tree: Tree): Directory {
  return {
    tree,
    stale: false,
    savedAt: 0,
    holders: new Map(),
    author: null,
    spans: [],
    unaccepted: [],
    effectFiles: new Map(),
    changes: 0,
    worktree: null,
  };
}

export function directoryFor({ workspace }: Stage, outer: Directory): Directory {
  if (workspace !== 'isolated') return outer;
  return {
    ...newDirectory(null),
    worktree: { id: null, from: null, origin: null, built: false, open: false, inherited: [], worker: null },
  };
}

/** The lock that a stage keeps on its outer directory from its start to its end. */
export function lockFor({ stage }: StageState): Hold | null {
  const { workspace, retry, onFail } = stage;
  if (workspace === 'isolated' || doneBy(stage) === 'instances') return null;
  // A group that never restores needs no lock. One that may must keep others out, or it would erase their work.
  if (doneBy(stage) === 'stages' && retry.files === 'keep' && onFail === 'stop') return null;
  return doneBy(stage) === 'person' && !gateReadsFiles(stage) ? null : workspace;
}

export function gateReadsFiles({ gate }: Stage): boolean {
  return gate.some(({ evidence }) => deciderOf(evidence.kind) !== 'expression');
}

/** Without file checkpoints there is nothing to restore, so every lock is granted. */
export function canLock(node: StageState, hold: Hold | null): boolean {
  const { holders, tree } = node.outerDirectory;
  if (hold === null || tree === null) return true;
  return otherHolders(node).every((rival) => hold === 'read' && holders.get(rival) === 'read');
}

/** Whether a reader may have its directory to itself. A group that waits for its stages runs nothing meanwhile. */
export function canLockAlone(node: StageState): boolean {
  return otherHolders(node).every(({ hold, attempt }) => hold === 'read' && attempt?.inside && !attempt.work);
}

/** The stages that have a lock on this one's outer directory, other than itself and its groups. */
export function otherHolders(node: StageState): StageState[] {
  const own = [node, ...ancestorsOf(node)];
  return [...node.outerDirectory.holders.keys()].filter((holder) => !own.includes(holder));
}

export function holdsLock(node: StageState): boolean {
  return node.directory.holders.has(node);
}

export function takeLocks(node: StageState): void {
  const { directory, outerDirectory } = node;
  // Forget the stage's starting files if restoring them would erase the work of a stage that has passed since.
  if (
    directory === outerDirectory &&
    (node.hold === null || node.changesAtRelease !== outerDirectory.changes)
  )
    node.base = null;
  node.hold = lockFor(node);
  if (node.hold) setLock(node, node.hold);
  if (directory !== outerDirectory) directory.holders.set(node, 'write');
}

/** Releases a lock that was taken for a gate or a merge, and not for the whole stage. */
export function releaseTemporaryLock(node: StageState): void {
  if (!node.hold) setLock(node, null);
}

export function releaseLock(node: StageState): void {
  setLock(node, null);
  node.changesAtRelease = node.outerDirectory.changes;
}

/** A person may have edited. Marks the directory for a new snapshot, unless another stage is using it. */
export function markStale(node: StageState): void {
  if (holdsLock(node) || otherHolders(node).length === 0) node.directory.stale = true;
}

export function setLock(node: StageState, hold: Hold | null): void {
  const { holders, tree } = node.outerDirectory;
  if (hold) holders.set(node, hold);
  else if (!holders.delete(node)) return;
  startSpan(node.outerDirectory, tree, tree);
}

/** Ends the present writer's span at one tree, and starts the next at another. What lies between is no stage's. */
export function startSpan(directory: Directory, end: Tree, from: Tree): void {
  const { author, holders } = directory;
  if (author && end) {
    const { stage } = author;
    if (author.from !== end) directory.spans.push({ stage, from: author.from, to: end });
    if (author.acceptedAt !== end) directory.unaccepted.push({ stage, from: author.acceptedAt, to: end });
  }
  // Writers lie one inside another, so the last is the one at work.
  const [writer, hold] = (from && [...holders].at(-1)) || [];
  directory.author =
    writer && hold === 'write' && from ? { stage: writer.path, from, acceptedAt: from } : null;
}

/** Forgets the changes of a stage and of all inside it, once they are committed or undone. */
export function dropSpans(directory: Directory, { path }: StageState): void {
  directory.spans = directory.spans.filter(({ stage }) => !isOrIsInside(stage, path));
}

/** For paths and identities alike. */
export function isOrIsInside(name: string, outer: string): boolean {
  return name.startsWith(outer) && /^$|^[/[#]/.test(name.slice(outer.length));
}
