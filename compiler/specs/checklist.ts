// Reads any Markdown checklist: each box is a criterion, ticked or not.
import { memoizeLatest } from '../memoize';
import { readEntries } from './entries';
import { dropStart, plainText } from './markdown';
import { blocksOf, type OutlineLine, readOutline } from './outline';
import { type Reading, requirement, type SpecFile } from './reading';
import { readRequirements } from './requirements';
import { findUnread } from './unread';

const LABEL = /^(\d{1,6}(?:\.\d{1,6}){1,5}|(?:CHK|T)\d{3,6}|[A-Z]{1,8}-\d{1,6}(?=[:：]))[.:：)]? /;

/** Whether it has boxes, and none of a spec's own marks: a requirement's heading, or a label outside a box. */
export function isChecklist({ text }: SpecFile): boolean {
  return hasOnlyBoxes(text);
}

const hasOnlyBoxes = memoizeLatest((text) => {
  if (!readOutline(text).lines.some(({ box }) => box)) return false;
  const read = new Set(readRequirements(text).map(({ start }) => start));
  return !readEntries(text).some(
    ({ start, section, label }) => read.has(start) && (section.requiring || section.accepting || label),
  );
});

export function readChecklist({ text }: SpecFile): Reading {
  const outline = readOutline(text);
  const boxes = blocksOf(outline.lines, ({ box }) => box).filter(({ head }) => head.text !== '');
  const criteria = boxes.map(({ head, body }, index) => {
    const end = body.findIndex((line) => !continues(head, line));
    const plain = plainText(outline.file, [head, ...(end < 0 ? body : body.slice(0, end))]);
    const [lead = '', label] = LABEL.exec(plain.text) ?? [];
    const group = label?.includes('.') ? label.slice(0, label.lastIndexOf('.')) : null;
    return requirement(dropStart(plain, lead.length), { id: label ?? String(index + 1), group });
  });
  // Beside a box labelled 1.1, one called "1" would give a `ref` two meanings.
  if (criteria.some(({ group }) => group !== null))
    for (const each of criteria) if (/^\d+$/.test(each.id)) each.id = `other.${each.id}`;
  return { criteria, unread: findUnread(text, outline, criteria, 'Give it a checkbox: "- [ ] …".') };
}

function continues(box: OutlineLine, { kind, depth, adjacent }: OutlineLine): boolean {
  if (kind === 'heading') return false;
  return box.kind === 'heading' || depth > box.depth + 1 || (kind === 'prose' && adjacent);
}
