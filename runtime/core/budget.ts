// A run's limits, which are counted across resumes.

import { formatDuration } from '../../compiler/values/duration';
import { ancestorsOf } from './stage-queries';
import type { StageList } from './stage-state';
import type { State } from './state';

export function runningMs({ clock }: State, now: number): number {
  return clock.elapsedMs + Math.max(0, now - (clock.since ?? now));
}

/** Null where there is no limit. */
export function timeLeftMs(state: State, now: number): number | null {
  const { timeMs } = state.plan.budget;
  return timeMs === null ? null : timeMs - runningMs(state, now);
}

export function overCost({ plan, usage }: State): boolean {
  return plan.budget.cost !== null && (usage.cost ?? 0) >= plan.budget.cost;
}

export function overBudget(state: State): string {
  const { timeMs, cost } = state.plan.budget;
  const [limit, key] = overCost(state) ? [`$${cost}`, 'cost'] : [formatDuration(timeMs ?? 0), 'time'];
  return `The run has used its budget of ${limit}. To go on, raise "budget.${key}" and resume with --accept-changes.`;
}

/** How long the list's stages have until a group that they are in runs out of time. */
export function groupTimeLeftMs(state: State, { parent }: StageList): number {
  const now = runningMs(state, state.updated);
  const limits = (parent ? [parent, ...ancestorsOf(parent)] : []).flatMap(({ stage, attempt }) =>
    attempt && stage.timeoutMs !== null ? attempt.clock + stage.timeoutMs - now : [],
  );
  return Math.min(...limits);
}
