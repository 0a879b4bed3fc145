// How two plans differ.

import { isDeepStrictEqual } from 'node:util';
import type { Plan, Stage } from '../../compiler/plan';
import { walkStages } from '../../compiler/stage-walk';
import type { Difference } from '../summary';

export const same: (a: unknown, b: unknown) => boolean = isDeepStrictEqual;

const WORK_KEYS = ['work', 'env', 'cwd', 'shell', 'container', 'outputs'] as const;

export function sameWork(a: Stage, b: Stage): boolean {
  return WORK_KEYS.every((key) => same(a[key], b[key]));
}

export function sameGate(a: Stage, b: Stage): boolean {
  return same(a.gate, b.gate) && same(a.requirements, b.requirements);
}

const SPELLING: Record<string, string> = {
  timeoutMs: 'timeout',
  envFiles: 'env-file',
  onFail: 'on-fail',
  runsOn: 'runs-on',
  idempotencyKey: 'idempotency-key',
  pause: 'checkpoint.pause',
  message: 'checkpoint.message',
};

/** Names, descriptions, where new runs work and what to keep afterwards are no change of plan. */
export function differences(before: Plan, after: Plan): Difference[] {
  const found: Difference[] = [];
  const top = changedKeys(before, after, ['name', 'description', 'worktree', 'keep', 'stages']);
  if (top.length > 0) found.push({ stage: null, change: top });
  const old = layersByPath(before);
  for (const [path, layers] of layersByPath(after)) {
    const previous = old.get(path);
    old.delete(path);
    const change = previous ? changedInStage(previous, layers) : 'added';
    if (change.length > 0) found.push({ stage: path, change });
  }
  for (const path of old.keys()) found.push({ stage: path, change: 'removed' });
  return found;
}

/** Each stage without the stages inside it, followed by its instance if it has one. */
function layersByPath(plan: Plan): Map<string, object[]> {
  const layers = new Map<string, object[]>();
  for (const { path, stage } of walkStages(plan.stages)) {
    const work = stage.work && { ...stage.work, stages: null, instance: null };
    layers.set(path, [...(layers.get(path) ?? []), { ...stage, name: null, work }]);
  }
  return layers;
}

function changedInStage(before: object[], after: object[]): string[] {
  if (before.length !== after.length) return ['work'];
  return [...new Set(after.flatMap((layer, index) => changedKeys(before[index] ?? {}, layer, [])))];
}

function changedKeys<T extends object>(a: T, b: T, ignored: (keyof T)[]): string[] {
  return (Object.keys(b) as (keyof T & string)[])
    .filter((key) => !ignored.includes(key) && !same(a[key], b[key]))
    .map((key) => SPELLING[key] ?? key);
}
