// A number that holds a secret is stored as text, in a form that says that it is a number.

import type { Json } from '../plan';

const SEALED = /^\*\*\*number:([0-9a-f]{8}):(.+)$/s;

/** What the process that knows a run's secrets does with them. */
export interface Sealer {
  seal<T>(value: T): T;
  /** The number that the text stands for, or else the text. */
  openNumber(text: string): Json;
}

/** `digits` is the number as text, with its secrets sealed. `mark` is the run's own. */
export function sealedNumber(mark: string, digits: string): string {
  return `***number:${mark}:${digits}`;
}

export function readSealedNumber(value: unknown): { mark: string; digits: string } | undefined {
  const [, mark, digits] = (typeof value === 'string' && SEALED.exec(value)) || [];
  return mark && digits ? { mark, digits } : undefined;
}

export function holdsSealedNumber(value: unknown): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(holdsSealedNumber)
    : readSealedNumber(value) !== undefined;
}
