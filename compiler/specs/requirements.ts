// Reads the criteria of a Kiro or Spec Kit file.
import { groupBy } from '../group-by';
import { type Entry, type Group, readEntries } from './entries';
import type { PlainText } from './markdown';

/** One acceptance criterion. Its span is its text in the file. */
export interface Requirement extends PlainText {
  /** Unique in its file: `2.1`, `FR-001`. */
  id: string;
  /** On one line, without Markdown's emphasis. */
  text: string;
  /** The id of the requirement or user story that it belongs to, by which a `ref` names all of its criteria. */
  group: string | null;
  /** The group's heading, without its number. */
  title: string | null;
  /** The id that it would have, had an earlier criterion not taken it. */
  repeats: string | null;
  /** The number that is written before it, where that is neither its position nor 1. */
  misnumbered: number | null;
}

const STORY =
  /^(?:user story|objective|ユーザーストーリー|目的|用户故事) ?[:：] ?|^(?=As an? |I want |So that )/i;
const KNOWN_LABEL = /^(?:N?FR|SC|AC|REQ)(?![A-Z])/;
const SHALL = /(?<![a-z])shall(?![a-z])/i;

export function readRequirements(text: string): Requirement[] {
  const entries = readEntries(text).filter(
    (entry) => entry.text !== '' && !entry.section.excluded && !isStory(entry),
  );
  const byGroup = groupBy(entries, ({ section }) => section.group);
  // Beside a Requirement 1, a criterion called "1" would give a `ref` two meanings.
  const loose = [...byGroup.keys()].some((group) => /^\d/.test(group?.id ?? '')) ? 'other' : null;
  const named = [...byGroup].flatMap(([group, own]) => name(group, own, group?.id ?? loose));
  return makeUnique(named.sort((a, b) => a.start - b.start));
}

/** Whether it is a group's "As a …, I want …", which is no criterion. */
function isStory({ section, label, text }: Entry): boolean {
  return section.group !== null && !section.accepting && !label && STORY.test(text);
}

/** Gives a group's criteria their ids. Numbered items count first, so that a remark among them moves no id. */
function name(group: Group | null, entries: Entry[], prefix: string | null): Requirement[] {
  const labelled = entries.filter(
    ({ label, section, text }) => label && (section.requiring || KNOWN_LABEL.test(label) || SHALL.test(text)),
  );
  const chosen = choose(
    group,
    entries.filter(({ label }) => !label),
    labelled.length > 0,
  );
  const counted = [
    ...chosen.filter(({ kind }) => kind === 'numbered'),
    ...chosen.filter(({ kind }) => kind !== 'numbered'),
  ];
  return [...counted, ...labelled].map(({ label, number, text, anchors, start, end }, index) => ({
    id: label ?? (prefix ? `${prefix}.${index + 1}` : `${index + 1}`),
    text,
    group: label ? groupOf(label, group) : prefix,
    title: group?.title || null,
    repeats: null,
    misnumbered: label || !group || number === 1 || number === index + 1 ? null : number,
    anchors,
    start,
    end,
  }));
}

function groupOf(label: string, around: Group | null): string | null {
  return label.includes('.') ? label.slice(0, label.lastIndexOf('.')) : (around?.id ?? null);
}

/** The entries that are criteria: those in the surest form that the group uses, and any other that says "shall". */
function choose(group: Group | null, entries: Entry[], hasLabels: boolean): Entry[] {
  const ranks = entries.map((entry) => rank(entry, hasLabels));
  const best = ranks.reduce((a, b) => Math.max(a, b), 1);
  return entries.filter(({ kind, section, text }, index) => {
    // Outside a group, entries are not ranked against each other: any list item may be a criterion.
    if (group ? ranks[index] === best : kind !== 'prose' && ranks[index] !== 0) return true;
    if (kind !== 'prose') return SHALL.test(text);
    if (section.accepting) return ranks[index] === best || SHALL.test(text);
    return best === 1 && !hasLabels && SHALL.test(text) && (section.requiring || section.level < 2);
  });
}

function rank({ kind, section, text }: Entry, hasLabels: boolean): number {
  if (kind === 'prose') return section.accepting && !hasLabels && !/[:：]$/.test(text) ? 3 : 0;
  if (section.accepting) return kind === 'numbered' ? 5 : 4;
  if (hasLabels || (!section.group && section.holds !== 'requirements')) return 0;
  return kind === 'numbered' ? 2 : 1;
}

function makeUnique(requirements: Requirement[]): Requirement[] {
  const written = new Set(requirements.map(({ id }) => id));
  const seen = new Map<string, number>();
  return requirements.map((requirement) => {
    const { id } = requirement;
    let count = (seen.get(id) ?? 0) + 1;
    while (count > 1 && written.has(`${id}-${count}`)) count++;
    seen.set(id, count);
    return count === 1 ? requirement : { ...requirement, id: `${id}-${count}`, repeats: id };
  });
}
