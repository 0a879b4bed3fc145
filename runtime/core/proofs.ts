// The passes that must stay true: which of them a directory's files must meet, and what is known of each.

import type { Tree } from './event-fields';
import { same } from './plan-diff';
import { gateOf } from './requirements';
import { ancestorsOf } from './stage-queries';
import type { CheckResult, Directory, Proof, Rechecks, SharedCheck, StageState } from './stage-state';

export function newRechecks(): Rechecks {
  return {
    checks: new Map(),
    revision: 0,
    beforeTicks: new Map(),
    worktrees: new Map(),
    running: new Map(),
    begun: new Set(),
    disturbed: 0,
    limits: new Map(),
  };
}

/** The tree that stands for these files in all that is known of checks. Pawl's ticks do not make files others. */
export function beforeTicks<T extends Tree>(rechecks: Rechecks, tree: T): T | string {
  return (tree && rechecks.beforeTicks.get(tree)) ?? tree;
}

/** Whether the stage has passed, and its work is among the directory's files. */
export function isWorkIn(node: StageState, directory: Directory): boolean {
  if (!node.proofs) return false;
  const { worktrees } = node.proofs.rechecks;
  const line = [node, ...ancestorsOf(node)];
  // A loop that fails keeps the work of the instances that passed. A group does not.
  if (line.some(({ stage, attempt }) => stage.work?.kind === 'group' && attempt?.ending)) return false;
  let [home, arrivedAt] = [node.directory, node.proofs.passedAt];
  for (let around = worktrees.get(home); around?.passedAt; around = worktrees.get(home))
    [home, arrivedAt] = [around.outer, around.passedAt];
  for (
    let inner = worktrees.get(directory);
    inner && home !== directory;
    inner = worktrees.get(inner.outer)
  ) {
    if (inner.outer === home)
      return arrivedAt < inner.plannedAt && line.every((each) => each !== inner?.without);
  }
  return home === directory;
}

/** A pass in a fresh worktree also serves a criterion that does not ask for one. */
export function resultOn(
  { inPlace, clean }: SharedCheck,
  files: string,
  wantsClean: boolean,
): CheckResult | undefined {
  const fresh = clean.results.get(files);
  return wantsClean || fresh?.verdict === 'passed' ? fresh : inPlace.results.get(files);
}

const lastLooks = new WeakMap<Rechecks, { revision: number; files: string; checks: SharedCheck[] }>();

/** The checks that may be due on these files. The answer is kept, since each of many instances with an effect asks. */
export function unprovenOn(rechecks: Rechecks, files: string): SharedCheck[] {
  const { revision } = rechecks;
  const last = lastLooks.get(rechecks);
  if (last?.revision === revision && last.files === files) return last.checks;
  const checks = [...rechecks.checks.values()].filter(
    (check) => resultOn(check, files, check.clean.proofs.size > 0)?.verdict !== 'passed',
  );
  lastLooks.set(rechecks, { revision, files, checks });
  return checks;
}

/** Whether a later plan has given it another check than the gate's. */
function isMended({ node, criterion }: Proof): boolean {
  return !same(gateOf(node).find(({ id }) => id === criterion.id)?.evidence, criterion.evidence);
}

/** What a recheck has found that says more than the gate's own verdict does. */
export function recheckOf(node: StageState, id: string): CheckResult | undefined {
  const proof = node.proofs?.list.find(({ criterion }) => criterion.id === id);
  if (!proof) return undefined;
  const { check, criterion } = proof;
  const wantsClean = criterion.recheck === 'clean';
  const { failure, latest } = check;
  if (failure?.result.clean === wantsClean && isWorkIn(node, failure.directory)) return failure.result;
  const workspace = (ancestorsOf(node).at(-1) ?? node).outerDirectory;
  if (!isWorkIn(node, workspace)) return undefined;
  const files = node.proofs && beforeTicks(node.proofs.rechecks, workspace.tree);
  const result = files ? resultOn(check, files, wantsClean) : (latest ?? undefined);
  const own = node.attempt?.verdicts.get(id);
  const addsNothing =
    result?.verdict === 'passed' &&
    !result.clean &&
    result.tree &&
    result.tree === own?.tree &&
    !isMended(proof);
  return addsNothing ? undefined : result;
}
