// The values of a run's secrets, which are read from the environment and never stored.

import type { Json, Plan } from '../../../compiler/plan';
import { walkStages } from '../../../compiler/stage-walk';
import { parseNumber } from '../../../compiler/values/scalars';
import { readSealedNumber, type Sealer, sealedNumber } from '../../../compiler/values/sealed-numbers';
import { Masker } from './masker';

/** A line of a longer secret that is shorter than this is too likely to be ordinary text. */
const SHORTEST_LINE = 8;
const SHORTEST_NUMBER = 3;

export function secretNames(plan: Pick<Plan, 'secrets' | 'stages'>): string[] {
  return [
    ...new Set([...plan.secrets, ...[...walkStages(plan.stages)].flatMap(({ stage }) => stage.secrets)]),
  ];
}

export class Secrets implements Sealer {
  /** The secrets that the plan names and the environment lacks. CI systems give those as empty. */
  readonly missing: string[];
  private readonly seals: { name: string; value: string; seal: string }[];
  private readonly sealIn: (text: string) => string;
  private readonly unsealIn: (text: string) => string;

  /** `mark` is the run's own, so that text from outside cannot pose as a seal. */
  constructor(
    plan: Pick<Plan, 'secrets' | 'stages'>,
    private readonly mark: string,
    env: NodeJS.ProcessEnv,
  ) {
    const names = secretNames(plan);
    this.missing = names.filter((name) => !env[name]);
    this.seals = names
      .flatMap((name) => [
        ...formsOf(env[name] ?? '').map((value, form) => ({
          name,
          value,
          seal: `***${name}:${mark}${form || ''}***`,
        })),
        { name, value: asNumber(env[name] ?? ''), seal: `***${name}:${mark}n***` },
      ])
      .filter(({ value }) => value !== '');
    // A short secret may be part of a seal, which must stay whole when it is sealed again.
    const whole = this.any ? [sealedNumber(mark, ''), ...this.seals.map(({ seal }) => seal)] : [];
    this.sealIn = replacer([
      ...this.seals.toReversed().map(({ value, seal }): Swap => [value, seal]),
      ...whole.map((seal): Swap => [seal, seal]),
    ]);
    this.unsealIn = replacer(this.seals.map(({ value, seal }) => [seal, value]));
  }

  get any(): boolean {
    return this.seals.length > 0;
  }

  /** For output, which only people read. */
  masker(): Masker {
    return new Masker([...new Set(this.seals.map(({ value }) => value))]);
  }

  mask(text: string): string {
    return this.any ? this.masker().push(Buffer.from(text), true).toString() : text;
  }

  /** The secret whose value is in the bytes. A short one is too likely to be ordinary text. */
  nameIn(bytes: Buffer): string | undefined {
    return this.valuesIn(bytes, false)[0]?.name;
  }

  /** With `isEnd`, also a value whose start the bytes end with, as those of a half-written file may. */
  valuesIn(bytes: Buffer, isEnd: boolean): { name: string; value: string }[] {
    return this.seals.filter(
      ({ value }) =>
        value.length >= SHORTEST_LINE &&
        (bytes.includes(value) || (isEnd && endsInside(bytes, Buffer.from(value)))),
    );
  }

  /** For values that later work needs whole: each secret gives way to a seal that `unseal` undoes. */
  seal<T>(value: T): T {
    return this.swap(value, this.sealIn, (part) => {
      const sealed = this.sealIn(String(part));
      if (typeof part === 'string') return sealed;
      return sealed === String(part) ? part : sealedNumber(this.mark, sealed);
    });
  }

  /** For data whose numbers are Pawl's own, and must stay numbers. */
  sealText<T>(value: T): T {
    return this.swap(value, this.sealIn, (part) => (typeof part === 'string' ? this.sealIn(part) : part));
  }

  unseal<T>(value: T): T {
    return this.swap(value, this.unsealIn, (part) => {
      const opened = typeof part === 'string' ? this.openNumber(part) : part;
      return typeof opened === 'string' ? this.unsealIn(opened) : opened;
    });
  }

  /** A missing secret whose seal is in the value. Another process sealed it, and this one cannot undo that. */
  missingIn(value: unknown): string | undefined {
    return this.missing.find((name) => JSON.stringify(value).includes(`***${name}:${this.mark}`));
  }

  openNumber(text: string): string | number {
    const sealed = readSealedNumber(text);
    const number = sealed?.mark === this.mark ? Number(this.unsealIn(sealed.digits)) : Number.NaN;
    return Number.isFinite(number) ? number : text;
  }

  private swap<T>(value: T, inKey: (key: string) => string, inScalar: (part: string | number) => Json): T {
    if (!this.any) return value;
    return JSON.parse(JSON.stringify(value), (_key, part) => {
      if (typeof part === 'string' || typeof part === 'number') return inScalar(part);
      if (typeof part !== 'object' || part === null || Array.isArray(part)) return part;
      return Object.fromEntries(Object.entries(part).map(([key, inner]) => [inKey(key), inner]));
    });
  }
}

function endsInside(bytes: Buffer, value: Buffer): boolean {
  const [end, start] = [bytes.subarray(-value.length), value.subarray(0, SHORTEST_LINE)];
  for (let at = end.indexOf(start); at >= 0; at = end.indexOf(start, at + 1))
    if (end.subarray(at).equals(value.subarray(0, end.length - at))) return true;
  return false;
}

type Swap = [from: string, to: string];

/** Of two swaps of one text, the later holds. */
function replacer(list: Swap[]): (text: string) => string {
  if (list.length === 0) return (text) => text;
  const swaps = new Map(list);
  const longestFirst = [...swaps.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((key) => key.replace(/[^\w]/g, '\\$&')).join('|'), 'g');
  return (text) => text.replace(pattern, (found) => swaps.get(found) ?? found);
}

/** What is left of a secret such as 004711 once it is read as a number, unless that is too short to tell anything. */
function asNumber(value: string): string {
  const text = String(parseNumber(value.trim()) ?? '');
  return text.length >= SHORTEST_NUMBER && text !== value.trim() ? text : '';
}

/** The shapes in which work tends to pass a value on. A form's place in the list is part of its seal. */
function formsOf(value: string): string[] {
  const lines = value.split(/\r?\n/).filter((line) => line.trim().length >= SHORTEST_LINE);
  return [value, value.trim(), JSON.stringify(value).slice(1, -1), ...lines];
}
