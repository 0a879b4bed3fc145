// Which stages a redo takes up: those named, those that need them, and those that they are in.

import type { RedoEvent, StageEvent } from '../events';
import { ancestorsOf, attemptOf, childrenOf, parentOf, phaseOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { hasStarted } from './once-effects';
import { isCutShort, reopen } from './resume';

export interface Redo {
  /** They do their work again, as does all that is inside them. */
  stages: StageState[];
  dependents: StageState[];
  /** They keep the rest of what is inside them, and end again. Each comes after the stage that it is in. */
  around: StageState[];
}

/** The innermost of the stages and instances that the run went on past. */
export function passedOver({ progress }: State): StageState[] {
  const isPassedOver = ({ status, stop }: StageState): boolean => status === 'failed' && !stop;
  return [...progress.byPath.values()].filter(
    (node) => isPassedOver(node) && !childrenOf(node).some(isPassedOver),
  );
}

export function planRedo(named: StageState[]): Redo {
  const stages = new Set(named.map(widened));
  const around = new Set([...stages].flatMap((node) => ancestorsOf(node).reverse()));
  const dependents = new Set([...stages, ...around].flatMap(followersOf));
  for (const node of dependents) for (const next of followersOf(node)) dependents.add(next);
  const isWhole = (node: StageState): boolean => stages.has(node) || dependents.has(node);
  const isOutermost = (node: StageState): boolean => !ancestorsOf(node).some(isWhole);
  return {
    stages: [...stages].filter(isOutermost),
    dependents: [...dependents].filter(
      (node) => isOutermost(node) && (node.attempt !== null || node.status !== 'pending' || isRound(node)),
    ),
    around: [...around].filter((node) => !isWhole(node) && isOutermost(node)),
  };
}

/** The stage itself, or the outermost one around it whose other stages' work cannot be built on. */
function widened(node: StageState): StageState {
  return ancestorsOf(node).findLast(startsOver) ?? node;
}

function startsOver(node: StageState): boolean {
  const { ending } = attemptOf(node);
  if (ending?.next === 'retry' || ending?.failure.kind === 'conflict') return true;
  // A loop that fails keeps the work of the instances that passed. A group does not.
  if (ending?.next === 'continue' && node.stage.work?.kind === 'group') return true;
  // What an earlier round proved has lapsed.
  return isRound(node) && followersOf(node).length > 0;
}

function isRound(node: StageState): boolean {
  return parentOf(node)?.stage.work?.kind === 'repeat';
}

/** A round needs the one before it. */
function followersOf(node: StageState): StageState[] {
  const next = isRound(node) ? node.list.members.get(String(node.order + 1)) : undefined;
  return next ? [next] : node.dependents;
}

export function withAllInside(node: StageState): StageState[] {
  return [node, ...childrenOf(node).flatMap(withAllInside)];
}

function runningIn({ stages, dependents, around }: Redo): StageState[] {
  const all = new Set([...[...stages, ...dependents].flatMap(withAllInside), ...around]);
  return [...all].filter(({ status, attempt }) => status === 'running' && attempt);
}

/** A stage that only a plain resume can bring to a point from which it may start again. */
export function unsettledIn(state: State, redo: Redo): { node: StageState; inDoubt: boolean } | undefined {
  for (const node of runningIn(redo)) {
    const { restore, merge, work, ending } = attemptOf(node);
    if (node.stage.effect === 'once' && !work && !ending && hasStarted(state, node.identity))
      return { node, inDoubt: true };
    if (merge === 'done' || (restore && restore.cause !== 'resume')) return { node, inDoubt: false };
  }
  return undefined;
}

/** `named` are those that a person named one by one. Only of those is a `once` result not simply kept. */
export function redoEvents(state: State, redo: Redo, named: StageState[]): [RedoEvent, ...StageEvent[]] {
  const paths = (nodes: StageState[]): string[] => nodes.map(({ path }) => path);
  const taken = new Set([...redo.stages, ...redo.dependents, ...redo.around]);
  // Nothing starts in a list in which a stage has stopped.
  const stopped = redo.around.flatMap(childrenOf).filter((node) => node.stop === 'list' && !taken.has(node));
  const event: RedoEvent = {
    type: 'redo-ordered',
    stage: null,
    stages: paths(redo.stages),
    dependents: paths(redo.dependents),
    around: paths(redo.around),
    effects: named.filter(({ stage }) => stage.effect === 'once').map(({ identity }) => identity),
    undone: runningIn(redo).flatMap((node) => {
      const tree = filesToGoBackTo(state, node);
      return tree ? { stage: node.path, tree } : [];
    }),
  };
  return [event, ...stopped.flatMap((node) => reopen(state.progress, node))];
}

/** Work that has not ended has met neither `protect` nor the guard, so it must not stay. Nor must half a check. */
function filesToGoBackTo(state: State, node: StageState): string | null {
  const { base, resumeTree, restore, live, savedProgress, conversation } = attemptOf(node);
  if (!node.directory.holders.has(node)) return null;
  if (live || (phaseOf(node) === 'ready' && (savedProgress || conversation?.prompted))) return base;
  return restore?.tree ?? (isCutShort(state, node) ? resumeTree : null);
}
