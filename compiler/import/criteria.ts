// Maps a task's references to criteria of the requirements file, and criteria to the shortest `ref`.
import type { Requirement } from '../specs/requirements';
import type { Section, Task } from '../specs/tasks';

const ID = String.raw`(?:[A-Z]{1,4}-?)?\d+(?:\.\d+)*[a-z]?`;
const WORD = /\b(?:requirements?|reqs?\.?)\s+|要件\s*|需求\s*/gi;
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

export class Criteria {
  /** The positions of the criteria that each normalised id or group id names. */
  readonly #named = new Map<string, number[]>();

  /** `all` are in the file's order. */
  constructor(readonly all: Requirement[]) {
    for (const [position, { id, group }] of all.entries()) {
      for (const name of new Set([id, group ?? id].map(fold))) {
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

  /** Also tries the name without a prefix: a task may write `REQ-2` for requirement `2`. */
  #positions(name: string): number[] {
    const folded = fold(name);
    return this.#named.get(folded) ?? this.#named.get(folded.replace(/^(?:req|fr|r)(?=\d)/, '')) ?? [];
  }
}

function fold(id: string): string {
  return id.toLowerCase().replace(/(?<=[a-z])[- ]?0*(?=\d)/, '');
}

// Finds where a task names requirements.

const LABEL =
  /(?:^\s*(?:[-*+]\s+)?[_*]{0,3}|\s[_*(]{1,3})(?:Validates(?:\sRequirements?)?|Requirements?|要件|需求)[_*]{0,3}\s?[:：]/i;
const STORY = /\[US-?(\d+)\]/gi;
const STORY_HEADING = /\bUser Story (\d+)/gi;
const MENTION =
  /\b(?:N?FR|SC)-\d+(?:\.\d+)?[a-z]?\b(?:\s?(?:[-–—~]|\.\.\.?|to|through)\s?(?:N?FR|SC)-\d+(?:\.\d+)?)?/g;

/** What a task names, as written: ids, ranges, "All" or free text. */
export function referencesOf({ number, title, details, sections }: Task): string[] {
  const lines = [title, ...details.split('\n')];
  if (!number?.startsWith('T')) return listedIn(lines);
  // In Spec Kit a task has a story's tag, or stands in its phase, and names `FR-001` in passing.
  const tags = [...title.matchAll(STORY)];
  const stories =
    tags.length > 0 ? tags : sections.flatMap((each) => [...each.title.matchAll(STORY_HEADING)]);
  return [...stories.map(([, story]) => `US${story}`), ...listedIn(lines), ...mentionedIn(lines)];
}

/** What a heading and its notes name, for all the tasks under it. */
export function referencesUnder({ title, notes }: Section): string[] {
  return [...listedIn(notes), ...mentionedIn([title, ...notes])];
}

/** Whether the task's details say more than which requirements it serves. */
export function hasInstructions({ details }: Task): boolean {
  return details.split('\n').some((line) => line.trim() !== '' && LABEL.exec(line)?.index !== 0);
}

function mentionedIn(lines: string[]): string[] {
  return lines.flatMap((line) => line.match(MENTION) ?? []);
}

/** The items of `_Requirements: 4.1, 7_` and `**Validates: Requirements 4.1**`. */
function listedIn(lines: string[]): string[] {
  return lines.flatMap((line) => {
    const label = LABEL.exec(line);
    if (!label) return [];
    const list = line.slice(label.index + label[0].length).replace(/[_*`]/g, '');
    // A remark in brackets may hold commas of its own.
    return list
      .replace(/[(（][^()（）]*[)）]/g, '')
      .split(/[,;、，]|(?<=\d)\s(?:and|&)\s/)
      .map((item) => item.trim().replace(/^and\s|[.)]$/g, ''))
      .filter(Boolean);
  });
}
