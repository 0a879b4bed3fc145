// Which stages get a person's message, or the note that they give with a resume.

import { doneBy } from '../../../compiler/kinds';
import type { Stage } from '../../../compiler/plan';
import { innerStages } from '../../../compiler/stage-walk';
import { phaseOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { Progress } from '../state';

export function hasWorkingAgent(node: StageState): boolean {
  return (
    node.status === 'running' &&
    doneBy(node.stage) === 'agent' &&
    ['ready', 'working'].includes(phaseOf(node))
  );
}

/** To stop such work for a message would leave its effect in doubt. */
export function isMidEffect({ stage, attempt }: StageState): boolean {
  return stage.effect === 'once' && Boolean(attempt?.live);
}

/** Whether an attempt of the stage would start a command or an agent, which alone read feedback. */
export function readsNotes({ results }: Progress, { stage, identity }: StageState): boolean {
  return works(stage) && !results.has(identity);
}

export function works(stage: Stage): boolean {
  return stage.work?.kind === 'run' || stage.work?.kind === 'prompt' || innerStages(stage).some(works);
}

/** The stages that have begun and have work to come, or else those that start next. */
export function nextToWork(progress: Progress): StageState[] {
  const { running, reopened, list } = progress;
  const open = [...running, ...reopened];
  const isEntered = (node: StageState): boolean => phaseOf(node) === 'ready' && Boolean(node.attempt?.inside);
  const begun = open.filter(
    (node) =>
      !['checking', 'failed'].includes(phaseOf(node)) && !isEntered(node) && readsNotes(progress, node),
  );
  if (begun.length > 0) return begun;
  const lists = [list, ...open.flatMap((node) => (isEntered(node) && node.attempt?.inside?.list) || [])];
  const ready = lists.flatMap(({ members }) =>
    [...members.values()].filter(
      ({ status, unmet, attempt }) => status === 'pending' && unmet === 0 && !attempt,
    ),
  );
  return ready.filter((node) => readsNotes(progress, node));
}
