// The values of a run's secrets, which are read from the environment and never stored.

import type { Plan } from '../../../compiler/plan';
import { walkStages } from '../../../compiler/stage-walk';
import { Masker } from './masker';

/** A line of a longer secret that is shorter than this is too likely to be ordinary text. */
const SHORTEST_LINE = 8;

export class Secrets {
  /** The secrets that the plan names and the environment lacks. CI systems give those as empty. */
  readonly missing: string[];
  private readonly seals: { value: string; seal: string }[];

  /** `mark` is the run's own, so that text from outside cannot pose as a seal. */
  constructor(plan: Plan, mark: string, env: NodeJS.ProcessEnv = process.env) {
    const names = [
      ...new Set([...plan.secrets, ...[...walkStages(plan.stages)].flatMap(({ stage }) => stage.secrets)]),
    ];
    this.missing = names.filter((name) => !env[name]);
    this.seals = names
      .flatMap((name) =>
        formsOf(env[name] ?? '').map((value, form) => ({
          value,
          seal: `***${name}:${mark}${form || ''}***`,
        })),
      )
      .filter(({ value }) => value !== '');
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

  /** For values that later work needs whole: each secret gives way to a seal that `unseal` undoes. */
  seal<T>(value: T): T {
    return this.swap(
      value,
      new Map(this.seals.toReversed().map(({ value: secret, seal }) => [secret, seal])),
    );
  }

  unseal<T>(value: T): T {
    return this.swap(value, new Map(this.seals.map(({ value: secret, seal }) => [seal, secret])));
  }

  private swap<T>(value: T, swaps: Map<string, string>): T {
    if (swaps.size === 0) return value;
    const longestFirst = [...swaps.keys()].sort((a, b) => b.length - a.length);
    const pattern = new RegExp(longestFirst.map((key) => key.replace(/[^\w]/g, '\\$&')).join('|'), 'g');
    const inText = (text: string): string => text.replace(pattern, (found) => swaps.get(found) ?? found);
    return JSON.parse(JSON.stringify(value), (_key, part) => {
      if (typeof part === 'string') return inText(part);
      if (typeof part !== 'object' || part === null || Array.isArray(part)) return part;
      return Object.fromEntries(Object.entries(part).map(([key, inner]) => [inText(key), inner]));
    });
  }
}

/** The shapes in which work tends to pass a value on. A form's place in the list is part of its seal. */
function formsOf(value: string): string[] {
  const lines = value.split(/\r?\n/).filter((line) => line.trim().length >= SHORTEST_LINE);
  return [value, value.trim(), JSON.stringify(value).slice(1, -1), ...lines];
}
