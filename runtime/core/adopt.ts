// Puts a plan in force. A stage that passed keeps the definition it passed under.
import type { Plan, Stage } from '../../compiler/plan';
import { same, sameGate, sameWork } from './compare';
import { fillList, pendingStage, reset } from './list';
import type { Attempt, Progress, StageState } from './state';
import { dropVerdicts } from './verdicts';

export function adopt(progress: Progress, plan: Plan): void {
  const { list, place } = progress;
  const before = list.members;
  fillList(list, plan.stages, (stage) => {
    const node = before.get(stage.id);
    return (node && carry(node, stage)) ?? pendingStage(stage, list, place);
  });
  progress.byPath = new Map(list.members);
  for (const node of before.values()) {
    if (!list.members.has(node.stage.id)) abandon(progress, node);
  }
  // A stage that has been given a need that is not done must start afresh after it.
  for (const node of [...list.running, ...list.stopped].filter(({ unmet }) => unmet > 0)) {
    abandon(progress, node);
    reset(node);
  }
}

/** Work that was cut short must not leave half-written files just because nothing will continue it. */
function abandon(progress: Progress, { attempt }: StageState): void {
  const cutShort = attempt?.live || attempt?.restore?.cause === 'resume';
  if (cutShort && attempt.base) progress.restore = { cause: 'resume', tree: attempt.base };
}

/** The stage's state under its new definition. Undefined if it starts afresh. */
function carry(node: StageState, stage: Stage): StageState | undefined {
  if (node.status === 'passed' || same(node.stage, stage)) return node;
  const { attempt, stage: old } = node;
  if (!attempt || (node.status === 'failed' && !node.stop)) return undefined;

  if (!sameWork(old, stage)) {
    // A failed attempt keeps its verdicts, since they are the next one's feedback.
    if (!attempt.ending) undoWork(attempt);
    Object.assign(attempt, { work: null, request: null, recheck: null });
  } else if (!sameGate(old, stage)) {
    const unchanged = stage.gate.filter((criterion) => old.gate.some((other) => same(other, criterion)));
    dropVerdicts(
      attempt,
      unchanged.map(({ id }) => id),
    );
    if (attempt.work && !attempt.ending) Object.assign(attempt, { request: null, recheck: 'reopened' });
  }
  node.stage = stage;
  return node;
}

/** Work that ended under the old plan starts over. Work that was cut short goes on from its checkpoint. */
function undoWork(attempt: Attempt): void {
  if (!attempt.work) return;
  dropVerdicts(attempt, []);
  Object.assign(attempt, { inner: null, tampered: [], anchor: attempt.base });
  if (attempt.base) attempt.restore = { cause: 'resume', tree: attempt.base };
}
