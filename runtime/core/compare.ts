// How two plans differ.
import { isDeepStrictEqual } from 'node:util';
import type { Plan, Stage } from '../../compiler/plan';

export const same: (a: unknown, b: unknown) => boolean = isDeepStrictEqual;

const WORK_KEYS = ['work', 'env', 'cwd', 'shell', 'outputs'] as const;

export function sameWork(a: Stage, b: Stage): boolean {
  return WORK_KEYS.every((key) => same(a[key], b[key]));
}

export function sameGate(a: Stage, b: Stage): boolean {
  return same(a.gate, b.gate);
}

export interface Difference {
  /** A stage's path, or null for the pipeline itself. */
  stage: string | null;
  /** `added`, `removed`, or the keys that changed, as a pipeline spells them. */
  change: 'added' | 'removed' | string[];
}

const SPELLING: Record<string, string> = {
  timeoutMs: 'timeout',
  onFail: 'on-fail',
  idempotencyKey: 'idempotency-key',
  pause: 'checkpoint.pause',
};

/** Names, descriptions and what to keep afterwards are no change of plan. */
export function differences(before: Plan, after: Plan): Difference[] {
  const found: Difference[] = [];
  const top = changedKeys(before, after, ['name', 'description', 'keep', 'stages']);
  if (top.length > 0) found.push({ stage: null, change: top });
  const old = new Map(before.stages.map((stage) => [stage.id, stage]));
  for (const stage of after.stages) {
    const previous = old.get(stage.id);
    old.delete(stage.id);
    const change = previous ? changedKeys(previous, stage, ['name']) : 'added';
    if (change.length > 0) found.push({ stage: stage.id, change });
  }
  for (const id of old.keys()) found.push({ stage: id, change: 'removed' });
  return found;
}

function changedKeys<T extends object>(a: T, b: T, ignored: (keyof T)[]): string[] {
  return (Object.keys(b) as (keyof T & string)[])
    .filter((key) => !ignored.includes(key) && !same(a[key], b[key]))
    .map((key) => SPELLING[key] ?? key);
}
