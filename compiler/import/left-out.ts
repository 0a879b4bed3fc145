// What the readers of tasks and of criteria leave of a spec.
import { type FileUnread, type SpecCriteria, withLines } from '../specs/criteria';
import { readOutline } from '../specs/outline';
import type { SpecFile } from '../specs/reading';
import { isAboutOrder } from '../specs/task-order';
import type { TaskList } from '../specs/tasks';
import { findUnread } from '../specs/unread';

/** Spec Kit's template opens a phase with such a line, which says MUST of its order. */
const PURPOSE = /^Purpose:/;

/** For a file that is not read for criteria. Its boxes and its sections on order are listed as what they are. */
export function unreadBesideTasks(file: SpecFile, { strays, unclosed, unreadOrder }: TaskList): FileUnread[] {
  const outline = readOutline(file.text);
  const accounted = outline.lines.filter(
    ({ text, headings }) =>
      PURPOSE.test(text) || headings.some((each) => each.depth > 1 && isAboutOrder(each.text)),
  );
  const listed = new Set([...strays, ...unreadOrder].map(({ line }) => line));
  return withLines(file, findUnread(file.text, outline, accounted, '')).filter(
    ({ line }) => !listed.has(line) && line < (unclosed ?? Infinity),
  );
}

/** The files of criteria in which none can be read. One that only removes or renames requirements rightly has none. */
export function unreadFiles(files: SpecFile[], { criteria, changes, unread }: SpecCriteria): string[] {
  const isUnderstood = ({ name, text }: SpecFile): boolean =>
    readOutline(text).lines.every(({ kind }) => kind === 'heading') ||
    criteria.some(({ file }) => file === name) ||
    (changes.includes(name) && !unread.some(({ file }) => file === name));
  return files.filter((file) => !isUnderstood(file)).map(({ name }) => name);
}
