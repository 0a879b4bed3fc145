// Reads the criteria of a Kiro or Spec Kit file.
import { groupBy } from '../group-by';
import { type Entry, readEntries } from './entries';
import { makeUnique } from './ids';
import { type OutlineLine, readOutline } from './outline';
import { type Reading, type Requirement, requirement, type SpecFile } from './reading';
import { type Group, isTasksHeading, isUserStory } from './sections';
import { findUnread } from './unread';

export type { Requirement };

const KNOWN_LABEL = /^(?:N?FR|SC|AC|REQ)(?![A-Z])/;
const SHALL = /(?<![a-z])shall(?![a-z])/i;
const SCENARIO = /^Given\b.*\bThen\b/i;
/** Spec Kit's ids. It asks for MUST, Given/When/Then and plain outcomes, so those are no fault there. */
const SPEC_KIT_ID = /^(?:US|(?:N?FR|SC|AC)-?)\d/;
const ADVICE =
  'To demand it, list it with a requirement\'s acceptance criteria, or label it, as in "- **FR-010**: …".';

export function readNumberedSpec({ text }: SpecFile): Reading {
  const criteria = readRequirements(text);
  const outline = readOutline(text);
  return { criteria, unread: findUnread(text, outline, [...criteria, ...taskLines(outline.lines)], ADVICE) };
}

/** The boxes right under a heading of tasks, and their details. One that says "shall" may still be a criterion. */
function taskLines(lines: OutlineLine[]): OutlineLine[] {
  let box: OutlineLine | undefined;
  return lines.filter((line) => {
    const isDetail = box && line.kind !== 'heading' && line.depth > box.depth;
    if (!isDetail) {
      const heading = line.box ? line.headings.at(-1) : undefined;
      box = heading && isTasksHeading(heading.text.slice(0, 100)) ? line : undefined;
    }
    return box !== undefined && !SHALL.test(line.text);
  });
}

/** With `legacy`, it reads no more than release 0.1.0 did, which version 1 pipelines rely on. */
export function readRequirements(text: string, { legacy = false } = {}): Requirement[] {
  const entries = readEntries(text, { legacy }).filter(
    (entry) => entry.text !== '' && !entry.section.excluded && !isStory(entry),
  );
  const byGroup = groupBy(entries, ({ section }) => section.group);
  // Beside a Requirement 1, a criterion called "1" would give a `ref` two meanings.
  const loose = [...byGroup.keys()].some((group) => /^\d/.test(group?.id ?? '')) ? 'other' : null;
  const named = [...byGroup].flatMap(([group, own]) => name(group, own, group?.id ?? loose, legacy));
  return makeUnique(named.sort((a, b) => a.start - b.start));
}

/** Whether it is a group's "As a …, I want …", which is no criterion. */
function isStory({ section, label, text }: Entry): boolean {
  return section.group !== null && !section.accepting && !label && isUserStory(text);
}

/** Gives a group's criteria their ids. Numbered items count first, so that a remark among them moves no id. */
function name(group: Group | null, entries: Entry[], prefix: string | null, legacy: boolean): Requirement[] {
  const labelled = entries.filter(
    ({ label, section, text }) => label && (section.requiring || KNOWN_LABEL.test(label) || SHALL.test(text)),
  );
  const chosen = choose(
    group,
    entries.filter(({ label }) => !label),
    labelled.length > 0,
  );
  const counted = new Set([
    ...chosen.filter(({ kind }) => kind === 'numbered'),
    ...chosen,
    // These come last, so that they move no id.
    ...entries.filter(({ label, text }) => !legacy && group && !label && SCENARIO.test(text)),
  ]);
  return [...counted, ...labelled].map((entry, index) => {
    const { label, number } = entry;
    const id = label ?? (prefix ? `${prefix}.${index + 1}` : `${index + 1}`);
    return requirement(entry, {
      id,
      group: label ? groupOf(label, group) : prefix,
      title: group?.title || null,
      form: SPEC_KIT_ID.test(id) ? 'any' : 'ears',
      misnumbered: label || !group || number === 1 || number === index + 1 ? null : number,
    });
  });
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
