// The values of a run's secrets, which are read from the environment and never stored.
import type { Plan } from '../../compiler/plan';
import { allDefinitions } from '../core/definitions';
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
      ...new Set([
        ...plan.secrets,
        ...[...allDefinitions(plan.stages)].flatMap(({ stage }) => stage.secrets),
      ]),
    ];
    this.missing = names.filter((name) => !env[name]);
    this.seals = names
      .map((name) => ({ value: env[name] ?? '', seal: `***${name}:${mark}***` }))
      .filter(({ value }) => value !== '')
      .sort((a, b) => b.value.length - a.value.length);
  }

  get any(): boolean {
    return this.seals.length > 0;
  }

  /** For output, which only people read. */
  masker(): Masker {
    const forms = this.seals.flatMap(({ value }) => [
      value,
      value.trim(),
      JSON.stringify(value).slice(1, -1),
      ...value.split(/\r?\n/).filter((line) => line.trim().length >= SHORTEST_LINE),
    ]);
    return new Masker([...new Set(forms)].filter(Boolean));
  }

  mask(text: string): string {
    return this.any ? this.masker().push(Buffer.from(text), true).toString() : text;
  }

  /** For values that later work needs whole: each secret gives way to a seal that `unseal` undoes. */
  seal<T>(value: T): T {
    return this.swap(value, new Map(this.seals.map(({ value: secret, seal }) => [secret, seal])));
  }

  unseal<T>(value: T): T {
    return this.swap(value, new Map(this.seals.map(({ value: secret, seal }) => [seal, secret])));
  }

  private swap<T>(value: T, swaps: Map<string, string>): T {
    if (swaps.size === 0) return value;
    const pattern = new RegExp([...swaps.keys()].map((key) => key.replace(/[^\w]/g, '\\$&')).join('|'), 'g');
    return JSON.parse(JSON.stringify(value), (_key, part) =>
      typeof part === 'string' ? part.replace(pattern, (found) => swaps.get(found) ?? found) : part,
    );
  }
}
