// Who may work in a place: any number of readers or one writer, and what is inside them.
import type { Stage } from '../../compiler/plan';
import type { Tree } from './events';
import { ancestorsOf, type Hold, type Place, type StageState } from './state';

export function newPlace(tree: Tree): Place {
  return { tree, stale: false, holders: new Map(), changes: 0, worktree: null };
}

export function placeFor({ workspace }: Stage, outer: Place): Place {
  if (workspace !== 'isolated') return outer;
  return { ...newPlace(null), worktree: { id: null, from: null, origin: null, built: false, open: false } };
}

/** What a stage holds of its list's place from its start to its end. */
export function holdFor({ stage }: StageState): Hold | null {
  const { work, workspace, retry, onFail } = stage;
  if (workspace === 'isolated' || work?.kind === 'for-each' || work?.kind === 'repeat') return null;
  // A restore must not erase what others did meanwhile.
  if (work?.kind === 'group' && retry.files === 'keep' && onFail === 'stop') return null;
  return work?.kind === 'ask' && !gateReadsFiles(stage) ? null : workspace;
}

export function gateReadsFiles({ gate }: Stage): boolean {
  return gate.some(({ evidence }) => evidence.kind !== 'expect');
}

/** Without file checkpoints nothing is held back. */
export function canTake(node: StageState, hold: Hold | null): boolean {
  const { holders, tree } = node.outer;
  if (hold === null || tree === null) return true;
  return rivals(node).every((rival) => hold === 'read' && holders.get(rival) === 'read');
}

/** The holders of the stage's outer place that it is not, and is not inside. */
export function rivals(node: StageState): StageState[] {
  const own = [node, ...ancestorsOf(node)];
  return [...node.outer.holders.keys()].filter((holder) => !own.includes(holder));
}

export function holds(node: StageState): boolean {
  return node.place.holders.has(node);
}

export function takeHolds(node: StageState): void {
  const { place, outer } = node;
  // Going back to its first files would now erase the work of a stage that has passed since.
  if (place === outer && (node.hold === null || node.released !== outer.changes)) node.base = null;
  node.hold = holdFor(node);
  if (node.hold) outer.holders.set(node, node.hold);
  if (place !== outer) place.holders.set(node, 'write');
}

/** Ends a hold that was taken only for a while. */
export function giveBack(node: StageState): void {
  if (!node.hold) node.outer.holders.delete(node);
}

export function letGo(node: StageState): void {
  node.outer.holders.delete(node);
  node.released = node.outer.changes;
}

/** A person has had time to edit. That is news for the stage's place, unless another is in the middle of using it. */
export function markStale(node: StageState): void {
  if (holds(node) || rivals(node).length === 0) node.place.stale = true;
}
