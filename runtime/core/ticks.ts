// What ticking a stage's boxes does to the state. A box is ticked on disk only after the stage's pass is on record.

import type { Plan, Stage } from '../../compiler/plan';
import type { Span } from './event-fields';
import type { RedoEvent } from './events';
import { beforeTicks } from './proofs';
import type { Progress } from './state';

export function hasTicks({ ticks }: Stage): boolean {
  return Object.keys(ticks).length > 0;
}

export function tickedFiles({ stages }: Plan): string[] {
  return [...new Set(stages.flatMap(({ ticks }) => Object.keys(ticks)))];
}

/** A restore leaves the pipeline's sources alone, but for those whose ticks must go back with the work. */
export function untickedSources(plan: Plan, sources: string[]): string[] {
  const ticked = tickedFiles(plan);
  return sources.filter((path) => !ticked.includes(path));
}

/** For a stage that passes, while it still has its lock, so that the ticks are its own change. */
export function applyTicks(progress: Progress, { from, to }: Span): void {
  const { rechecks, workspace } = progress;
  rechecks.beforeTicks.set(to, beforeTicks(rechecks, from));
  workspace.tree = to;
  progress.restore = { cause: 'tick', tree: to, from };
}

/** Called before the redo resets the stages. */
export function noteStaleTicks(progress: Progress, { stages, dependents }: RedoEvent): void {
  for (const path of [...stages, ...dependents]) {
    const node = progress.byPath.get(path);
    if (node?.status === 'passed' && hasTicks(node.stage)) progress.staleTicks.push(node.stage.ticks);
  }
}
