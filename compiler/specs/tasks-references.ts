// Finds where a task names requirements.
import type { Section, Task } from './tasks';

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
