// Finds where a task names requirements.
import { dependenciesIn } from '../specs/task-order';
import type { Section, Task } from '../specs/tasks';

const LABEL_WORD =
  'Validates(?:\\sRequirements?)?|Requirements?|ACs?|Requisitos?|Requerimientos?|Cumple|Valida|Exigences?|Anforderungen|Требования|要件|需求|요구사항';
/** These have other meanings too, so they count only before an id. */
const LABEL_BEFORE_ID = String.raw`(?:CAs?|検証|验证|검증)(?=[_*]{0,3}\s?[:：][_*\s]{0,4}(?:(?:要件|需求|요구사항)\s?)?#?\d[\d.]{0,20}(?:[,、，)_*–-]|$))`;
const LABEL = new RegExp(
  String.raw`(?:^\s*(?:[-*+]\s+)?[_*]{0,3}|\s[_*(]{1,3})(?:${LABEL_WORD}|${LABEL_BEFORE_ID})[_*]{0,3}\s?[:：]`,
  'i',
);
/** BMAD's `(AC1, AC2)` and `(AC #1)`, which have no colon. */
const BRACKETED = /\((ACs?[ #-]{0,2}\d[^()]{0,200})\)/;
/** A requirement's number in passing, or any label over a list of ids. */
const LIKE_A_REFERENCE =
  /(?:\b(?:requirements?|reqs?|requisitos?|exigences?|anforderung|AC)|要件|需求|요구사항)[ .#-]{0,2}\d|\bN?FR-\d|[^\s\d][_*]{0,3}[:：][_* ]{0,4}\d{1,4}\.\d{1,4}(?:[,、 –-]{1,3}\d{1,4}(?:\.\d{1,4})?){0,50}[_*]{0,3}$/i;
/** A short label in capitals over numbers, as a translation of BMAD's `(AC: 1, 2)` is. */
const LIKE_BRACKETED = /[(（]\p{Lu}{2,3}\s?[:：]\s?#?\d[\d\s,、#–-]{0,100}[)）]/u;
const STORY = /\[US-?(\d+)\]/gi;
const STORY_HEADING = /\bUser Story (\d+)/gi;
const MENTION =
  /\b(?:N?FR|SC)-\d+(?:\.\d+)?[a-z]?\b(?:\s?(?:[-–—~]|\.\.\.?|to|through)\s?(?:N?FR|SC)-\d+(?:\.\d+)?)?/g;

/** What a task names, as written: ids, ranges, "All" or free text. */
export function referencesOf({ number, title, details, sections, owns }: Task): string[] {
  if (owns !== undefined) return [owns];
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

/** The task's lines that seem to name a requirement, and from which none was read. */
export function unreadReferences({ number, lines, owns }: Task): Task['lines'] {
  const isRead = (text: string): boolean =>
    listedIn([text]).length > 0 || (number?.startsWith('T') === true && mentionedIn([text]).length > 0);
  if (owns !== undefined) return [];
  return lines.filter(
    ({ text }) =>
      (LIKE_A_REFERENCE.test(text) || LIKE_BRACKETED.test(text)) &&
      !isRead(text) &&
      dependenciesIn(text).length === 0,
  );
}

function mentionedIn(lines: string[]): string[] {
  return lines.flatMap((line) => line.match(MENTION) ?? []);
}

/** The items of `_Requirements: 4.1, 7_` and `**Validates: Requirements 4.1**`. */
function listedIn(lines: string[]): string[] {
  return lines.flatMap((line) => {
    const label = LABEL.exec(line);
    const rest = label ? line.slice(label.index + label[0].length) : (BRACKETED.exec(line)?.[1] ?? '');
    // A label in brackets names nothing past them.
    const list = (label?.[0].includes('(') ? rest.replace(/\).*/, '') : rest).replace(
      /[_*`]|(?<=AC)s? (?=#?\d)/g,
      '',
    );
    // A remark in brackets may hold commas of its own.
    return list
      .replace(/[(（][^()（）]*[)）]/g, '')
      .split(/[,;、，]|(?<=\d)\s(?:and|&)\s/)
      .map((item) => item.trim().replace(/^and\s|[.)]$/g, ''))
      .filter(Boolean);
  });
}
