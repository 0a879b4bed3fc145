// A run's limits, which are counted across resumes.
import { formatDuration } from '../../compiler/duration';
import type { State } from './state';

export function runningMs({ clock }: State, now: number): number {
  return clock.spentMs + Math.max(0, now - (clock.since ?? now));
}

/** Null where there is no limit. */
export function timeLeftMs(state: State, now: number): number | null {
  const { timeMs } = state.plan.budget;
  return timeMs === null ? null : timeMs - runningMs(state, now);
}

export function overBudget({ plan }: State): string {
  const limit = formatDuration(plan.budget.timeMs ?? 0);
  return `The run has used its budget of ${limit}. To go on, raise "budget.time" and resume with --accept-changes.`;
}
