// How the instances of `for-each` and the rounds of `repeat` are named.

import { hash } from 'node:crypto';
import type { Json, Stage } from '../../compiler/plan';
import type { StageState } from './stage-state';

export const MOST_INSTANCES = 100_000;
export const TOO_MANY = 'A run may have at most 100,000 instances. Split the work over several runs.';

/** Scalars go by their own text, and anything else by its index. `identities` are those that the run recorded. */
export function instancesOf(stage: Stage, items: Json[], identities = identitiesOf(items)): Member[] {
  const scalars = areScalars(items);
  return items.map((item, index) => ({
    ...member(scalars ? labelOf(item) : String(index), stage, { item, index }),
    identity: identities[index],
  }));
}

/** An effect must be known again where the list comes in another order, so these never hold an index. */
export function identitiesOf(items: Json[]): string[] {
  const scalars = areScalars(items);
  const seen = new Map<string, number>();
  return items.map((item) => {
    const content = scalars ? labelOf(item) : hash('sha256', JSON.stringify(item)).slice(0, 16);
    const count = (seen.get(content) ?? 0) + 1;
    seen.set(content, count);
    return scalars && count === 1 ? `[${content}]` : `[${content}.${count}]`;
  });
}

function areScalars(items: Json[]): boolean {
  return items.every((item) => typeof item !== 'object');
}

function labelOf(scalar: Json): string {
  return String(scalar).replaceAll(']', '%5D');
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
