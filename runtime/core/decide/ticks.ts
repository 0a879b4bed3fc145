// When a stage's boxes are ticked, and when they are cleared again.

import type { ActOf, Next } from '../actions';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { hasTicks } from '../ticks';
import { lockOrWait } from './directory';

/** It comes after any merge and under the workspace's lock, so the ticks of parallel stages cannot conflict. */
export function passWithTicks(_state: State, node: StageState): Next | undefined {
  if (!hasTicks(node.stage)) return undefined;
  return node.outerDirectory.holders.has(node)
    ? { type: 'tick', stage: node.path }
    : lockOrWait(node, 'write');
}

export function untickAct({ progress, halt }: State): ActOf<'untick'> | undefined {
  const boxes = progress.staleTicks;
  return boxes.length > 0 && !halt ? { type: 'untick', stage: null, boxes } : undefined;
}
