// Fills lists, and puts a new plan in force in them. A stage that passed keeps the definition it passed under.

import type { Criterion, Stage } from '../../../compiler/plan';
import { innerStages } from '../../../compiler/stage-walk';
import { keepsFiles } from '../conversation';
import { dropVerdicts } from '../gate-rules';
import type { Member } from '../instances';
import { same, sameGate, sameWork } from '../plan-diff';
import { gateOf, requirementsFor } from '../requirements';
import { attemptOf, childrenOf, guardRestore } from '../stage-queries';
import type { Attempt, Inside, StageList, StageState } from '../stage-state';
import type { Progress } from '../state';
import { update } from '../update';
import { reviseProofs } from './recheck-events';
import { emptyList, fillList, forget, membersOf, pendingStage } from './stage-list';

export function insideOf(node: StageState): Inside {
  const attempt = attemptOf(node);
  attempt.inside ??= { list: emptyList(node), inputs: null, outdated: false, earlierRounds: 0 };
  return attempt.inside;
}

/** Gives a list these members, keeping the progress of those that it has already. */
export function setMembers(progress: Progress, list: StageList, members: Member[]): void {
  const before = list.members;
  const kept = new Set(
    members.flatMap((member) => carryOver(progress, before.get(member.key), member) ?? []),
  );
  const fill = (): void => {
    for (const node of before.values()) {
      if (!kept.has(node)) abandon(progress, node);
    }
    const nodes = members.map((member) => {
      const node = before.get(member.key);
      return node && kept.has(node) ? node : pendingStage(progress, list, member);
    });
    fillList(
      progress,
      list,
      nodes,
      members.map(({ stage }) => stage.needs),
    );
  };
  fill();
  // A stage that has been given a need that is not done must start afresh after it.
  const early = [...kept].filter((node) => node.unmet > 0 && isUnfinished(node));
  for (const node of early) kept.delete(node);
  if (early.length > 0) fill();
}

function isUnfinished({ status, stop, attempt }: StageState): boolean {
  return status === 'running' || stop !== null || (status === 'pending' && attempt !== null);
}

/** Work that was cut short must not leave half-written files just because nothing will continue it. */
function abandon(progress: Progress, node: StageState): void {
  for (const child of childrenOf(node)) abandon(progress, child);
  const { attempt, directory, outerDirectory } = node;
  const cutShort = attempt && (attempt.live || attempt.restore?.cause === 'resume' || keepsFiles(attempt));
  const wasChecking = guardRestore(attempt) || attempt?.restore?.cause === 'recheck';
  const swapped = wasChecking && directory === outerDirectory ? attempt?.restore?.tree : null;
  const tree =
    attempt?.restore?.from ?? swapped ?? (cutShort && directory === outerDirectory ? attempt.base : null);
  if (tree && outerDirectory === progress.workspace) progress.restore = { cause: 'resume', tree };
  forget(progress, node);
}

/** The stage's state under its new definition. Undefined if it starts afresh. */
function carryOver(
  progress: Progress,
  node: StageState | undefined,
  { stage, instance }: Member,
): StageState | undefined {
  if (!node || !same(node.instance?.item, instance?.item)) return undefined;
  if (node.status === 'passed') reviseProofs(node, stage);
  if (node.status === 'passed' || isMerged(node) || same(node.stage, stage)) return node;
  const { attempt, stage: old } = node;
  if (!attempt || !isUnfinished(node) || !sameShape(old, stage)) return undefined;
  const gate = gateOf(node);
  if (!same(old.requirements, stage.requirements)) dropRequirements(node);
  node.stage = stage;
  if (sameWork(old, stage)) {
    if (!sameGate(old, stage)) changeGate(attempt, gate, gateOf(node));
    if (!same(old.guard, stage.guard)) changeGuard(attempt);
    return node;
  }
  if (attempt.inside) changeInside(progress, node, attempt.inside);
  // A failed attempt keeps its verdicts, since they are the next one's feedback.
  if (!attempt.ending && attempt.work) {
    dropVerdicts(attempt, []);
    if (!attempt.inside && node.directory.holders.has(node)) undoWork(attempt);
  }
  update(attempt, { work: null, request: null, staleVerdicts: null, conversation: null, judged: new Map() });
  return node;
}

/** Forgets a group's requirements. Inner stages that passed keep the old ones, and the others lose those verdicts. */
function dropRequirements(node: StageState): void {
  const pinned = requirementsFor(node);
  const release = (child: StageState): void => {
    if (child.stage.requirements) return;
    if (child.status === 'passed' || isMerged(child)) {
      child.requirements ??= pinned;
      return;
    }
    const gate = gateOf(child);
    const own = gate.filter(({ ref }) => !ref);
    if (child.attempt && own.length < gate.length) changeGate(child.attempt, gate, own);
    childrenOf(child).forEach(release);
  };
  childrenOf(node).forEach(release);
  node.requirements = null;
}

/** Whether the stage's merge is done or under way, which makes it as good as passed. */
function isMerged({ attempt }: StageState): boolean {
  return attempt?.ending === null && (attempt.merge === 'done' || attempt.restore?.cause === 'merge');
}

/** Whether progress under one definition of a stage can carry over to the other. */
function sameShape(a: Stage, b: Stage): boolean {
  const nests = innerStages(a).length + innerStages(b).length > 0;
  return (
    (a.workspace === 'isolated') === (b.workspace === 'isolated') &&
    a.runsOn === b.runsOn &&
    (!nests || a.work?.kind === b.work?.kind)
  );
}

function changeGate(attempt: Attempt, old: Criterion[], gate: Criterion[]): void {
  const unchanged = gate.filter((criterion) => old.some((other) => same(other, criterion)));
  dropVerdicts(
    attempt,
    unchanged.map(({ id }) => id),
  );
  attempt.judged.clear();
  if (attempt.work && !attempt.ending) update(attempt, { request: null, staleVerdicts: 'reopened' });
}

function changeGuard(attempt: Attempt): void {
  attempt.guard.comparison = null;
  if (attempt.request?.shown.kind === 'checks') update(attempt, { request: null, staleVerdicts: 'reopened' });
}

function changeInside(progress: Progress, node: StageState, inside: Inside): void {
  setMembers(progress, inside.list, presentMembers(node));
  inside.outdated = true;
}

/** What is inside the stage, under its present definition. */
export function presentMembers(node: StageState): Member[] {
  const stages = innerStages(node.stage);
  if (node.stage.work?.kind === 'group') return membersOf(stages, node);
  return stages.flatMap((stage) => childrenOf(node).map((child) => ({ ...memberOf(child), stage })));
}

export function memberOf({ key, instance, stage, path, identity, list: { parent } }: StageState): Member {
  const suffix = path.slice(parent?.path.length);
  return { key, instance, stage, suffix, identity: identity.slice(parent?.identity.length) };
}

/** Work that ended under the old plan starts over. Work that was cut short goes on from its checkpoint. */
function undoWork(attempt: Attempt): void {
  update(attempt, { savedProgress: null, tampered: [], resumeTree: attempt.base });
  if (attempt.base && !attempt.restore?.from) attempt.restore = { cause: 'resume', tree: attempt.base };
}
