// What rechecks do to the state, and how the passes that they are for come and go.

import type { Criterion, Stage } from '../../../compiler/plan';
import { innerStages } from '../../../compiler/stage-walk';
import { markStale, otherHolders } from '../directory-locks';
import type { RecheckEvent, Recorded } from '../events';
import { limitAfter } from '../limits';
import { same } from '../plan-diff';
import { beforeTicks } from '../proofs';
import { gateOf } from '../requirements';
import { childrenOf, worktreeOf } from '../stage-queries';
import type { Rechecks, SharedCheck, StageProofs, StageState } from '../stage-state';
import { type Moment, type Progress, stageAt } from '../state';
import { update } from '../update';

export function applyRecheck(progress: Progress, event: Recorded<RecheckEvent>, position: number): void {
  const { rechecks } = progress;
  const node = event.stage === null ? null : stageAt(progress, event.stage);
  const directory = node?.directory ?? progress.workspace;
  const restorer = node?.attempt ?? progress;
  switch (event.type) {
    case 'workspace-saved':
      update(directory, { tree: event.tree, savedAt: event.time, stale: false });
      break;
    case 'recheck-started':
      rechecks.running.set(directory, node);
      // If it is cut short, what its commands wrote must go.
      if (event.tree && !event.clean)
        restorer.restore = { cause: event.swapped ? 'swap' : 'recheck', tree: event.tree };
      break;
    case 'recheck-judged':
      for (const { key, ...finding } of event.findings) {
        const check = checkWithKey(rechecks, key);
        const result = { ...finding, clean: event.clean, stage: event.log };
        (event.clean ? check.clean : check.inPlace).results.set(event.files, result);
        check.latest = result;
        if (result.verdict === 'passed') check.passedAt = position;
        else check.failure = { result, files: event.files, directory };
      }
      break;
    case 'recheck-limited':
      rechecks.limits.set(event.agent, { ...limitAfter(rechecks.limits, event), stage: event.log });
      break;
    case 'recheck-waited': {
      const limit = rechecks.limits.get(event.agent);
      if (limit) limit.over = true;
      // A person may have edited the files meanwhile.
      if (node) markStale(node);
      else directory.stale = true;
      break;
    }
    case 'recheck-finished':
      rechecks.running.delete(directory);
      rechecks.disturbed = event.changed ? rechecks.disturbed + 1 : 0;
      if (restorer.restore) directory.savedAt = event.time;
      restorer.restore = null;
      // Only files that no restore touches can differ from this tree, and those must not start another recheck.
      update(directory, { tree: event.tree, stale: event.changed !== undefined });
  }
}

/** Called with every other event, before it moves the stages. */
export function noteForRechecks(progress: Progress, { event, position }: Moment): void {
  const { rechecks } = progress;
  if (event.type === 'run-rewound') reopenRechecks(rechecks);
  if (event.type === 'run-rewound') rechecks.limits.clear();
  if (event.type === 'edits-found' || event.type === 'restore-waived') rechecks.begun.clear();
  const node = 'stage' in event ? progress.byPath.get(event.stage ?? '') : undefined;
  if (!node) return;
  if (event.type === 'work-started' && node.stage.effect !== 'none') {
    rechecks.begun.add(node);
    // The next recheck starts with its own judges again, and with all of their `wait`.
    for (const [agent, { over, retryAt }] of rechecks.limits)
      if (over || retryAt <= event.time) rechecks.limits.delete(agent);
  }
  if (event.type === 'stage-finished') rechecks.begun.delete(node);
  if (event.type === 'round-added') dropProofsWithin(lastRoundOf(node));
  // After a rewind a worktree is planned again, from the files that it had.
  if (event.type === 'worktree-planned' && worktreeOf(node)?.from === null) {
    const without = otherHolders(node).find(({ hold, base }) => hold === 'write' && base) ?? null;
    const history = { outer: node.outerDirectory, plannedAt: position, without, passedAt: null };
    rechecks.worktrees.set(node.directory, history);
  }
  if (event.type === 'stage-finished' && event.status === 'passed') {
    const history = worktreeOf(node) && rechecks.worktrees.get(node.directory);
    if (history) history.passedAt = position;
    node.proofs = { passedAt: position, keys: event.rechecks ?? {}, list: [], rechecks };
    if (event.rechecks) addProofs(node, node.proofs, gateOf(node));
  }
}

/** A new owner checks again what failed, and has no recheck under way. */
export function reopenRechecks(rechecks: Rechecks): void {
  for (const check of rechecks.checks.values()) check.failure = null;
  rechecks.running.clear();
  rechecks.disturbed = 0;
}

/**
 * A stage that passed keeps its definition under a new plan, but what is checked again follows that plan. Otherwise a
 * person could neither mend nor turn off a recheck that stops the run.
 */
export function reviseProofs(node: StageState, stage: Stage): void {
  const inner = innerStages(stage);
  for (const child of childrenOf(node)) {
    const definition = inner.find(({ id }) => id === child.stage.id);
    if (definition) reviseProofs(child, definition);
    else dropProofsWithin(child);
  }
  const { proofs } = node;
  if (!proofs) return;
  const old = gateOf(node);
  const gate = gateOf({ ...node, stage }).filter(({ recheck }) => recheck);
  // Ids are often positions, which move when a criterion is removed.
  const revised = old.flatMap(({ id, evidence }) => {
    const alike = gate.filter((each) => same(each.evidence, evidence));
    const mended = (each: Criterion): boolean =>
      each.id === id && !old.some((other) => same(other.evidence, each.evidence));
    const found = alike.find((each) => each.id === id) ?? alike[0] ?? gate.find(mended);
    return found ? { ...found, id } : [];
  });
  dropProofs(node);
  node.proofs = { ...proofs, list: [] };
  addProofs(node, node.proofs, revised);
}

export function dropProofs(node: StageState): void {
  for (const proof of node.proofs?.list ?? []) {
    proof.check.inPlace.proofs.delete(proof);
    proof.check.clean.proofs.delete(proof);
  }
  node.proofs = null;
}

function dropProofsWithin(node: StageState | undefined): void {
  if (!node) return;
  dropProofs(node);
  childrenOf(node).forEach(dropProofsWithin);
}

function lastRoundOf({ attempt }: StageState): StageState | undefined {
  const rounds = attempt?.inside?.list.members;
  return rounds?.get(String(rounds.size - 1));
}

function addProofs(
  node: StageState,
  { keys, list, rechecks, passedAt }: StageProofs,
  gate: Criterion[],
): void {
  const proven = new Map(gateOf(node).map(({ id, evidence }) => [id, evidence]));
  for (const criterion of gate) {
    const { id, recheck, evidence } = criterion;
    const finding = node.attempt?.verdicts.get(id);
    if (!recheck || finding?.verdict !== 'passed') continue;
    const unchanged = same(proven.get(id), evidence);
    const shared = unchanged && Object.hasOwn(keys, id) ? keys[id] : undefined;
    const check = checkWithKey(rechecks, shared ?? JSON.stringify([node.path, passedAt, id, evidence]));
    const proof = { node, criterion, check };
    list.push(proof);
    (recheck === 'clean' ? check.clean : check.inPlace).proofs.add(proof);
    // The gate's own run counts, unless a recheck has had a later word. Its cautions stay with its own stage.
    if (!unchanged || !finding.tree || check.passedAt > passedAt) continue;
    check.inPlace.results.set(beforeTicks(rechecks, finding.tree), {
      ...finding,
      cautions: [],
      clean: false,
      stage: node.path,
    });
    check.passedAt = passedAt;
  }
}

/** For a caller that changes it. */
function checkWithKey(rechecks: Rechecks, key: string): SharedCheck {
  const { checks } = rechecks;
  rechecks.revision++;
  const check = checks.get(key) ?? {
    key,
    inPlace: { proofs: new Set(), results: new Map() },
    clean: { proofs: new Set(), results: new Map() },
    latest: null,
    passedAt: 0,
    failure: null,
  };
  checks.set(key, check);
  return check;
}
