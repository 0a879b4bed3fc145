// The reasons to trust a run's passes less. They are read from the state, and so go when their pass does.

import type { Caution } from '../summary';
import type { StageState } from './stage-state';
import type { State } from './state';

export function cautionsOf({ progress }: State): Caution[] {
  return [...progress.byPath.values()].flatMap(cautionsOfStage);
}

/** Those of its latest attempt, unless that has failed. */
export function cautionsOfStage({ path: stage, attempt }: StageState): Caution[] {
  if (!attempt || attempt.ending) return [];
  return [...attempt.verdicts].flatMap(([criterion, { verdict, cautions = [] }]) =>
    verdict === 'passed' ? cautions.map(({ kind, message }) => ({ kind, stage, criterion, message })) : [],
  );
}
