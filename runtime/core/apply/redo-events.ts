// What a redo and a person's note do to the stages.

import type { Plan } from '../../../compiler/plan';
import { innerStages } from '../../../compiler/stage-walk';
import { releaseTemporaryLock } from '../directory-locks';
import type { EventOf, RedoEvent } from '../events';
import { dropVerdicts } from '../gate-rules';
import { guardCautions } from '../guard-findings';
import { feedbackAfter } from '../render/feedback';
import { ancestorsOf, attemptOf, childrenOf, worktreeOf } from '../stage-queries';
import type { Redone, StageList, StageState } from '../stage-state';
import { type Moment, type Progress, stageAt } from '../state';
import { update } from '../update';
import { readingAt } from '../working-time';
import { addMessage, newGuardProgress } from './attempt-changes';
import { historyKey } from './caution-events';
import { memberOf, presentMembers, setMembers } from './plan-change';
import { dropProofs } from './recheck-events';
import { forgetEffectFiles } from './restore-events';
import { forget, membersOf, pendingStage, withdraw } from './stage-list';
import { replaceWorktree } from './worktree-events';

export function applyNote(progress: Progress, { stages, by, message }: EventOf<'note-given'>): void {
  for (const node of stages.map((path) => stageAt(progress, path))) {
    const { attempt, earlierAttempts } = node;
    const next = attempt ? attempt.number + Number(attempt.ending !== null) : earlierAttempts + 1;
    addMessage(progress, node, { by, message, attempt: next, note: true });
  }
}

export function applyRedo(progress: Progress, event: RedoEvent, { plan, clock }: Moment): void {
  const nodesAt = (paths: string[]): StageState[] => paths.map((path) => stageAt(progress, path));
  const dependents = new Set(nodesAt(event.dependents));
  const whole = new Set([...nodesAt(event.stages), ...dependents]);
  const around = nodesAt(event.around);
  for (const { stage, tree } of event.undone) goBack(progress, stageAt(progress, stage), tree);
  for (const effect of event.effects) progress.results.delete(effect);
  const withResults = new Set([...progress.results.keys()].map((id) => id.replace(/#\w+$/, '')));
  for (const node of whole) {
    const redone = remember(progress, node, withResults, dependents.has(node), clock);
    // A stage that needs another may be about to get other requirements from it.
    if (!dependents.has(node)) redone.requirements = node.requirements;
    if (keepsWorktree(node)) {
      replaceWorktree(node, 'keep');
      node.directory.holders.clear();
      redone.directory = node.directory;
    }
  }
  for (const node of whole) {
    forget(progress, node);
    const { list, key } = node;
    // `until` decides anew whether a later round is needed.
    if (list.parent?.stage.work?.kind === 'repeat' && dependents.has(node)) list.members.delete(key);
    else list.members.set(key, pendingStage(progress, list, memberOf(node)));
  }
  for (const node of around) reenter(progress, node, clock);
  refill(progress, plan, around);
}

/** The directory's owner restores it, since the stage itself starts again only when its turn comes. */
function goBack(progress: Progress, node: StageState, tree: string): void {
  const { directory } = node;
  const attempt = attemptOf(node);
  const owner = [node, ...ancestorsOf(node)].find(worktreeOf)?.attempt ?? progress;
  attempt.restore = null;
  owner.restore = { cause: owner.restore?.cause ?? 'resume', tree };
  directory.tree = tree;
  if (attempt.work || attempt.inside) return;
  forgetEffectFiles(node);
  if (directory === progress.workspace && node.hold === 'write') progress.branch = attempt.branch;
}

/** Whether the stage has changes in a worktree that were neither merged nor given up. */
function keepsWorktree(node: StageState): boolean {
  return worktreeOf(node) !== null && node.status !== 'passed' && node.attempt?.ending?.next !== 'continue';
}

/** Keeps what the stage, and each inside it, takes with it when it starts again. */
function remember(
  progress: Progress,
  node: StageState,
  withResults: Set<string>,
  needs: boolean,
  clock: number,
): Redone {
  for (const child of childrenOf(node)) remember(progress, child, withResults, needs, clock);
  const { attempt, identity, status, redone: earlier } = node;
  const undone = isUndone(node);
  const tests = progress.startingTests.get(identity)?.lists;
  // Tests that work which no gate has passed may have broken are not listed again.
  if (undone || status === 'passed') progress.startingTests.delete(identity);
  if (undone && !earlier?.hasWork) progress.agentWork.delete(historyKey(node));
  const redone: Redone = {
    // The keys of a group's stages hold the number of its attempt, and must not change.
    attempts: attempt ? attempt.number - Number(innerStages(node.stage).length > 0) : node.earlierAttempts,
    workedMs: readingAt(node.worked, clock),
    feedback: attempt ? feedbackAfter(node) : (earlier?.feedback ?? ''),
    judged: attempt?.judged ?? earlier?.judged ?? new Map(),
    hasWork: Boolean(earlier?.hasWork || (attempt && !undone)),
    cautions: undone ? (earlier?.cautions ?? []) : guardCautions(progress, node),
    approvedChecks: undone ? (earlier?.approvedChecks ?? []) : node.approvedChecks,
    passedWith: (status === 'passed' && !undone ? tests : earlier?.passedWith) ?? null,
    // A stage that only tries again gets its own result, as in any retry.
    keepsEffect: withResults.has(identity) && (needs || status === 'passed' || Boolean(earlier?.keepsEffect)),
    overrides: node.overrides,
    requirements: null,
    directory: null,
  };
  progress.redone.set(identity, redone);
  return redone;
}

/** Whether what the stage changed has been taken out of the files again. */
function isUndone(node: StageState): boolean {
  return [node, ...ancestorsOf(node)].some((each) => {
    const ending = each.attempt?.ending;
    const dropped = ending?.next === 'continue' || ending?.failure.kind === 'conflict';
    return ending?.restore || (dropped && worktreeOf(each));
  });
}

/** The stage's attempt goes on as the first of a new round, and its gate is checked again. */
function reenter(progress: Progress, node: StageState, clock: number): void {
  const attempt = attemptOf(node);
  const { status, stop } = node;
  const finished = status === 'passed' || (status === 'failed' && !stop);
  node.guardCautions = guardCautions(progress, node);
  node.earlierAttempts = attempt.number - 1;
  dropProofs(node);
  dropVerdicts(attempt, []);
  update(attempt, { clock, work: null, ending: null, merge: null, request: null, staleVerdicts: null });
  update(attempt, { guard: newGuardProgress(), tests: new Map(), limits: new Map() });
  if (attempt.inside) attempt.inside.earlierRounds = attempt.inside.list.members.size - 1;
  releaseTemporaryLock(node);
  if (status === 'running') return;
  if (finished) attempt.reentered = 'due';
  if (status !== 'pending') replaceWorktree(node, finished ? 'drop' : 'keep');
  withdraw(progress, node);
}

/** Also gives the present plan to a stage that had passed under an earlier one. */
function refill(progress: Progress, plan: Plan, around: StageState[]): void {
  setMembers(progress, progress.list, membersOf(plan.stages, null));
  for (const node of around) {
    const list: StageList | undefined = node.attempt?.inside?.list;
    if (list && progress.byPath.get(node.path) === node) setMembers(progress, list, presentMembers(node));
  }
}
