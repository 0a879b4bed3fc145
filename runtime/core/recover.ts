// The table of resume: what becomes of each stage that the last owner left unfinished.
import { workFailure } from './attempt';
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
  return attempt && (attempt.live || wasChecking(node, attempt))
    ? { type: 'attempt-resumed', stage }
    : undefined;
}

function reopening({ attempt, stage }: StageState): 'start' | 'work' | 'gate' {
  if (!attempt) return 'start';
  // With no work, a new attempt is itself a second look at the gate.
  return stage.work && attempt.work && !workFailure(attempt) ? 'gate' : 'work';
}

/** Whether the gate was under way. A check may have left files half written, or judged ones that have since changed. */
function wasChecking({ stage }: StageState, attempt: Attempt): boolean {
  if (!attempt.work || workFailure(attempt)) return false;
  if (attempt.ending || attempt.request || attempt.restore || attempt.recheck) return false;
  return stage.gate.some(({ evidence }) => evidence.kind === 'run');
}
