// Maps a task's references to criteria of the requirements file, and criteria to the shortest `ref`.
import type { Requirement } from '../specs/reading';

const ID = String.raw`(?:[A-Z]{1,4}-?)?\d+(?:\.\d+)*[a-z]?`;
const WORD =
  /\b(?:requirements?|reqs?\.?|requisitos?|exigences?|anforderung(?:en)?)\s+|要件\s*|需求\s*|요구사항\s*|#(?=\d)/gi;
const SINGLE = new RegExp(`^${ID}$`);
const RANGE = new RegExp(String.raw`^(${ID})\s?(?:[-–—~〜]|\.\.\.?|to|through)\s?(${ID})$`);
const ALL =
  /^(?:all(?: requirements)?(?: (?:validation|validated|integrated)\b.*)?|すべて|全て|全部|所有(?:需求)?|全要件.*)$/i;
const LONGEST_REFERENCE = 200;

/** Whether a reference has the form of an id or a range, as against free text. */
export function looksLikeId(reference: string): boolean {
  const bare = reference.slice(0, LONGEST_REFERENCE).replace(WORD, '');
  return SINGLE.test(bare) || RANGE.test(bare);
}

export function meansAll(reference: string): boolean {
  return ALL.test(reference);
}

export class Criteria {
  /** The positions of the criteria that each normalised id or group id names. */
  readonly #named = new Map<string, number[]>();

  /** `all` are in the file's order. */
  constructor(readonly all: Requirement[]) {
    for (const [position, { id, group, aliases }] of all.entries()) {
      for (const name of new Set([id, group ?? id, ...aliases].map(fold))) {
        if (this.#named.has(name)) this.#named.get(name)?.push(position);
        else this.#named.set(name, [position]);
      }
    }
  }

  /** What one reference names: a criterion, a whole requirement or story, a range, or all. */
  named(reference: string): Requirement[] {
    if (reference.length > LONGEST_REFERENCE) return [];
    if (ALL.test(reference)) return this.all;
    const bare = reference.replace(WORD, '');
    const own = this.#positions(bare);
    if (own.length > 0) return own.flatMap((position) => this.all[position] ?? []);
    const [, from, to] = RANGE.exec(bare) ?? [];
    if (from === undefined || to === undefined) return [];
    // The end may leave out what it shares with the start: `2.1-4`, `FR-001-004`.
    const end = /^\d+$/.test(to) ? from.replace(/\d+[a-z]?$/, to) : to;
    const [first, last] = [this.#positions(from)[0], this.#positions(end).at(-1)];
    return first === undefined || last === undefined ? [] : this.all.slice(first, last + 1);
  }

  /** The shortest list of refs that names exactly the chosen criteria. */
  refs(chosen: Set<Requirement>): string[] {
    if (chosen.size > 1 && chosen.size === this.all.length) return ['all'];
    const isWhole = (group: string): boolean => {
      const members = this.#positions(group);
      return members.length > 1 && members.every((at) => chosen.has(this.all[at] as Requirement));
    };
    const whole = new Set([...new Set([...chosen].flatMap(({ group }) => group ?? []))].filter(isWhole));
    const names = [...chosen].map(({ id, group }) => (group !== null && whole.has(group) ? group : id));
    return [...new Set(names)];
  }

  /** Also tries the name without a prefix: a task may write `REQ-2` for requirement `2`, or `2` for `AC2`. */
  #positions(name: string): number[] {
    const folded = fold(name);
    const bare = folded.replace(/^(?:req|fr|r|ac)(?=\d)/, '');
    return this.#named.get(folded) ?? this.#named.get(bare) ?? this.#named.get(`ac${folded}`) ?? [];
  }
}

function fold(id: string): string {
  return id.toLowerCase().replace(/(?<=[a-z])[- ]?0*(?=\d)/, '');
}
