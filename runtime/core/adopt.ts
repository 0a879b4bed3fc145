// Puts a plan in force. A stage that passed keeps the definition it passed under.
import type { Plan, Stage } from '../../compiler/plan';
import { same, sameGate, sameWork } from './compare';
import { fillList, pendingStage, reset } from './list';
import type { Progress, StageState } from './state';
import { dropVerdicts } from './verdicts';

export function adopt(progress: Progress, plan: Plan): void {
  const { list, place } = progress;
  const before = list.members;
  fillList(list, plan.stages, (stage) => {
    const node = before.get(stage.id);
    return (node && carry(node, stage)) ?? pendingStage(stage, list, place);
  });
  progress.byPath = new Map(list.members);
  // A stage that has been given a need that is not done must start afresh after it.
  for (const node of [...list.running, ...list.stopped]) {
    if (node.unmet > 0) reset(node);
  }
}

/** The stage's state under its new definition. Undefined if it starts afresh. */
function carry(node: StageState, stage: Stage): StageState | undefined {
  if (node.status === 'passed' || same(node.stage, stage)) return node;
  const { attempt, stage: old } = node;
  if (!attempt || (node.status === 'failed' && !node.stop)) return undefined;

  if (!sameWork(old, stage)) {
    Object.assign(attempt, { work: null, request: null, doubt: null, anchor: attempt.base });
    // A failed attempt keeps its verdicts, since they are the next one's feedback.
    if (!attempt.ending) dropVerdicts(attempt, []);
  } else if (!sameGate(old, stage)) {
    const unchanged = stage.gate.filter((criterion) => old.gate.some((other) => same(other, criterion)));
    dropVerdicts(
      attempt,
      unchanged.map(({ id }) => id),
    );
    if (attempt.work && !attempt.ending) Object.assign(attempt, { request: null, doubt: 'reopened' });
  }
  node.stage = stage;
  return node;
}
