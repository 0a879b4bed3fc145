// Finds where a task names requirements.
import type { Task } from './tasks';

const LABEL =
  /(?:^\s*(?:[-*+]\s+)?[_*]{0,3}|\s[_*(]{1,3})(?:Validates(?:\sRequirements?)?|Requirements?|要件|需求)[_*]{0,3}\s?[:：]/i;
const STORY = /\[US-?(\d+)\]/gi;
const STORY_HEADING = /\bUser Story (\d+)/gi;
const MENTION =
  /\b(?:N?FR|SC)-\d+(?:\.\d+)?[a-z]?\b(?:\s?(?:[-–—~]|\.\.\.?|to|through)\s?(?:N?FR|SC)-\d+(?:\.\d+)?)?/g;

/** The items of its `_Requirements: 4.1, 7_` and `**Validates: Requirements 4.1**` lines, whatever they are. */
export function listedBy({ title, details }: Task): string[] {
  return `${title}\n${details}`.split('\n').flatMap((line) => {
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

/** Spec Kit has no such lines: a task has a story's tag, or stands in its phase, and names `FR-001` in passing. */
export function mentionedBy({ number, title, details, sections }: Task): string[] {
  if (!number?.startsWith('T')) return [];
  const tags = [...title.matchAll(STORY)];
  const stories =
    tags.length > 0 ? tags : sections.flatMap((each) => [...each.title.matchAll(STORY_HEADING)]);
  const text = [title, details, ...sections.flatMap((each) => [each.title, ...each.notes])].join('\n');
  return [...stories.map(([, story]) => `US${story}`), ...(text.match(MENTION) ?? [])];
}

/** Whether its details say more than which requirements it serves. */
export function hasInstructions({ details }: Task): boolean {
  return details.split('\n').some((line) => line.trim() !== '' && LABEL.exec(line)?.index !== 0);
}
