// The reasons to trust a run's passes less. They are read from the state, and so go when their pass does.

import type { Caution } from '../summary';
import { changedSourcesCautions } from './changed-sources';
import { guardCautions } from './guard-findings';
import { recheckOf } from './proofs';
import { ancestorsOf } from './stage-queries';
import type { StageState } from './stage-state';
import type { Progress, State } from './state';

const NO_CHANGE =
  'The agent changed no file and gave no output. If it is only to reply, give the stage "workspace: read".';

function effectKept({ stage, path }: StageState): string {
  return stage.effect === 'once'
    ? `Its effect may happen only once, so its result is from before the redo, and has none of the new work. To be asked whether to repeat it, redo ${path} itself.`
    : 'Its steps that may run only once were not repeated, so their results are from before the redo, and have none of the new work.';
}

export function cautionsOf({ progress }: State): Caution[] {
  const ofStages = [...progress.byPath.values()].flatMap((node) => {
    const cautions = cautionsOfStage(progress, node);
    return cautions.length > 0 && isUndone(node) ? [] : cautions;
  });
  return [...ofStages, ...changedSourcesCautions(progress)];
}

/** Whether a group around the stage has failed, and put the files back. */
function isUndone(node: StageState): boolean {
  return ancestorsOf(node).some(({ attempt }) => attempt?.ending?.restore);
}

/** Whether the stage has passed, or lacks only a person's word. Until then, a failure may take its cautions away. */
export function isPassedOrAsking({ status, attempt }: StageState): boolean {
  const kind = attempt?.request?.shown.kind;
  return status === 'passed' || kind === 'approval' || kind === 'checks';
}

/** Those of its latest attempt, unless that has failed. */
export function cautionsOfStage(progress: Progress, node: StageState): Caution[] {
  const { path: stage, attempt } = node;
  if (!attempt || attempt.ending) return [];
  const found = cautionsOfVerdicts(node);
  for (const { criterion } of node.proofs?.list ?? []) {
    const { id } = criterion;
    for (const { kind, message } of recheckOf(node, id)?.cautions ?? [])
      if (!found.some((each) => each.kind === kind && each.criterion === id))
        found.push({ kind, stage, criterion: id, message });
  }
  if (attempt.changedNothing && isPassedOrAsking(node))
    found.push({ kind: 'no-change', stage, criterion: null, message: NO_CHANGE });
  if (node.redone?.keepsEffect && attempt.work)
    found.push({ kind: 'effect-kept', stage, criterion: null, message: effectKept(node) });
  return [...found, ...guardCautions(progress, node)];
}

function cautionsOfVerdicts({ path: stage, attempt }: StageState): Caution[] {
  return [...(attempt?.verdicts ?? [])].flatMap(([criterion, { verdict, cautions = [] }]) =>
    verdict === 'passed' ? cautions.map(({ kind, message }) => ({ kind, stage, criterion, message })) : [],
  );
}
