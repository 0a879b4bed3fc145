// How the instances of `for-each` and the rounds of `repeat` are named.

import { hash } from 'node:crypto';
import type { Json, Stage } from '../../compiler/plan';
import type { StageState } from './stage-state';

export const MOST_INSTANCES = 100_000;
export const TOO_MANY = 'A run may have at most 100,000 instances. Split the work over several runs.';

/** Scalars go by their own text, and anything else by its index. */
export function instancesOf(stage: Stage, items: Json[]): Member[] {
  const scalars = items.every((item) => typeof item !== 'object');
  const seen = new Map<string, number>();
  return items.map((item, index) => {
    const instance = { item, index };
    if (scalars) return member(String(item).replaceAll(']', '%5D'), stage, instance);
    // An effect must be known again where the list comes in another order.
    const content = hash('sha256', JSON.stringify(item)).slice(0, 16);
    seen.set(content, (seen.get(content) ?? 0) + 1);
    return { ...member(String(index), stage, instance), identity: `[${content}.${seen.get(content)}]` };
  });
}

export function roundOf(stage: Stage, index: number): Member {
  return member(String(index), stage, { index });
}

function member(key: string, stage: Stage, instance: Member['instance']): Member {
  return { key, suffix: `[${key}]`, stage, instance };
}

/** What a list has at one of its keys. */
export interface Member extends Pick<StageState, 'key' | 'stage' | 'instance'> {
  /** What it adds to its parent's path, and to its parent's identity. */
  suffix: string;
  identity?: string;
}
