// Who may work in a place: any number of readers or one writer, and what is inside them.
import { deciderOf, doneBy } from '../../compiler/kinds';
import type { Stage } from '../../compiler/plan';
import type { Tree } from './events';
import { ancestorsOf, type Directory, type Hold, type StageState } from './stage-state';

export function newDirectory(tree: Tree): Directory {
  return { tree, stale: false, holders: new Map(), changes: 0, worktree: null };
}

export function directoryFor({ workspace }: Stage, outer: Directory): Directory {
  if (workspace !== 'isolated') return outer;
  return {
    ...newDirectory(null),
    worktree: { id: null, from: null, origin: null, built: false, open: false },
  };
}

/** What a stage holds of its list's place from its start to its end. */
export function lockFor({ stage }: StageState): Hold | null {
  const { workspace, retry, onFail } = stage;
  if (workspace === 'isolated' || doneBy(stage) === 'instances') return null;
  // A restore must not erase what others did meanwhile.
  if (doneBy(stage) === 'stages' && retry.files === 'keep' && onFail === 'stop') return null;
  return doneBy(stage) === 'person' && !gateReadsFiles(stage) ? null : workspace;
}

export function gateReadsFiles({ gate }: Stage): boolean {
  return gate.some(({ evidence }) => deciderOf(evidence.kind) !== 'expression');
}

/** Without file checkpoints nothing is held back. */
export function canLock(node: StageState, hold: Hold | null): boolean {
  const { holders, tree } = node.outerDirectory;
  if (hold === null || tree === null) return true;
  return otherHolders(node).every((rival) => hold === 'read' && holders.get(rival) === 'read');
}

/** The holders of the stage's outer place that it is not, and is not inside. */
export function otherHolders(node: StageState): StageState[] {
  const own = [node, ...ancestorsOf(node)];
  return [...node.outerDirectory.holders.keys()].filter((holder) => !own.includes(holder));
}

export function holdsLock(node: StageState): boolean {
  return node.directory.holders.has(node);
}

export function takeLocks(node: StageState): void {
  const { directory, outerDirectory } = node;
  // Going back to its first files would now erase the work of a stage that has passed since.
  if (
    directory === outerDirectory &&
    (node.hold === null || node.changesAtRelease !== outerDirectory.changes)
  )
    node.base = null;
  node.hold = lockFor(node);
  if (node.hold) outerDirectory.holders.set(node, node.hold);
  if (directory !== outerDirectory) directory.holders.set(node, 'write');
}

/** Ends a hold that was taken only for a while. */
export function releaseTemporaryLock(node: StageState): void {
  if (!node.hold) node.outerDirectory.holders.delete(node);
}

export function releaseLock(node: StageState): void {
  node.outerDirectory.holders.delete(node);
  node.changesAtRelease = node.outerDirectory.changes;
}

/** A person has had time to edit. That is news for the stage's place, unless another is in the middle of using it. */
export function markStale(node: StageState): void {
  if (holdsLock(node) || otherHolders(node).length === 0) node.directory.stale = true;
}
