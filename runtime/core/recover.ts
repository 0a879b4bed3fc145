// The table of resume: what becomes of each stage that the last owner left unfinished.
import type { ActOf } from './actions';
import { restoreAct, workFailure } from './attempt';
import type { StageEvent } from './events';
import type { Attempt, StageState, State } from './state';

export function recover(state: State): StageEvent[] {
  const { running, stopped } = state.progress.list;
  return [...running, ...stopped].flatMap((node) => recovery(node) ?? []);
}

function recovery(node: StageState): StageEvent | undefined {
  const { path: stage, attempt } = node;
  // A kill refills no attempts, so a stop that nobody has seen still fails the run.
  if (node.stop === 'reported') return { type: 'stage-reopened', stage, at: reopening(node) };
  return attempt && wasCutShort(node, attempt) ? { type: 'attempt-resumed', stage } : undefined;
}

function reopening({ attempt, stage }: StageState): 'start' | 'work' | 'gate' {
  if (!attempt) return 'start';
  // With no work, a new attempt is itself a second look at the gate.
  return stage.work && attempt.work && !workFailure(attempt) ? 'gate' : 'work';
}

/** Whether a command of the attempt may have been running, and so may have left files half written. */
function wasCutShort({ stage }: StageState, attempt: Attempt): boolean {
  if (attempt.ending || attempt.request || attempt.restore || attempt.doubt) return false;
  if (!attempt.work) return stage.work?.kind === 'run';
  if (workFailure(attempt)) return false;
  return stage.gate.some(({ id, evidence }) => evidence.kind === 'run' && !attempt.verdicts.has(id));
}

/**
 * The restores that a person may waive, which a protected file's is not. The one before a gate is
 * checked again is optional: it only removes what a check half wrote, and the gate judges whatever it finds.
 */
export function pendingRestores(state: State): { act: ActOf<'restore'>; optional: boolean }[] {
  return [...state.progress.list.running].flatMap((node) => {
    const { restore, work } = node.attempt ?? {};
    if (!restore || restore.cause === 'protect') return [];
    return { act: restoreAct(node, restore), optional: restore.cause === 'resume' && Boolean(work) };
  });
}
