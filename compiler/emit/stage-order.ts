// The order of stages by `needs`. Nothing recurses along `needs`, since a chain may be 10,000 stages long.

import type { Declaration } from './draft';

/** Each stage after all that it needs. Those in or behind a cycle are left out. */
export function topologicalOrder(stages: Declaration[]): Declaration[] {
  const waiting = new Map(stages.map((stage) => [stage, stage.needs.length]));
  const dependents = new Map<Declaration, Declaration[]>(stages.map((stage) => [stage, []]));
  for (const stage of stages) for (const { on } of stage.needs) dependents.get(on)?.push(stage);
  const ordered = stages.filter(({ needs }) => needs.length === 0);
  for (const stage of ordered) {
    for (const dependent of dependents.get(stage) ?? []) {
      const left = (waiting.get(dependent) ?? 0) - 1;
      waiting.set(dependent, left);
      if (left === 0) ordered.push(dependent);
    }
  }
  return ordered;
}

/**
 * Gives a test for whether a stage in `asked` has surely finished when another starts, using a bit for each. Where
 * an error leaves the order unknown, the answer is yes.
 */
export function finishedBefore(
  stages: Declaration[],
  asked: Set<Declaration>,
): (earlier: Declaration, later: Declaration) => boolean {
  const bits = new Map([...asked].map((stage, index) => [stage, 1n << BigInt(index)]));
  const behind = new Map<Declaration, bigint>();
  for (const stage of topologicalOrder(stages)) {
    let finished = stage.needsUnknown ? -1n : 0n;
    for (const { on } of stage.needs) finished |= (behind.get(on) ?? 0n) | (bits.get(on) ?? 0n);
    behind.set(stage, finished);
  }
  return (earlier, later) => ((behind.get(later) ?? -1n) & (bits.get(earlier) ?? 0n)) !== 0n;
}
