// Reads the tasks of a Kiro or Spec Kit tasks.md.
import { type Box, type Heading, readLines, type TaskLine } from './tasks-lines';

export interface Task {
  /** As written: `2.1`, `T012`. Numbers may repeat. */
  number: string | null;
  line: number;
  title: string;
  /** The lines under the title, without their common indentation or any sub-task. */
  details: string;
  done: boolean;
  optional: boolean;
  /** Whether this is a review point, not work. Spec Kit's have no checkbox, so they are never done. */
  checkpoint: boolean;
  parent: Task | null;
  /** The headings above it, outermost first, without the file's title. */
  sections: Section[];
}

export interface Section {
  title: string;
  /** The lines under the heading that belong to no task. */
  notes: string[];
}

export interface TaskList {
  /** In the file's order, sub-tasks included. */
  tasks: Task[];
  /** Checkboxes that are neither a task nor a part of one, such as a list of things to review. */
  strays: { line: number; title: string }[];
  /** The line of a code block or comment that never ends. */
  unclosed: number | null;
}

const CHECKPOINT =
  /^\W*(?:(?:final|phase|\d+)\s){0,3}checkpoint\W*(?:$|\d|[-–—:(])|^(?:最終|最终)?(?:チェックポイント|检查点)/i;
const CONTINUES = /^(?:[-*+]\s|[_*]+(?:Requirements?|Validates))/i;
/** Headings are cut to this length, since each is scanned again for every task under it. */
const LONGEST_HEADING = 300;

export function readTasks(text: string): TaskList {
  const { lines, unclosed } = readLines(text);
  const starts = startsOf(lines);
  const list: TaskList = { tasks: [], strays: [], unclosed };
  const numbered = new Map<string, Task>();
  let headings: { level: number; section: Section }[] = [];
  let nesting: { indent: number; task: Task }[] = [];

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as TaskLine;
    if (line.kind === 'heading') {
      headings = headings.filter(({ level }) => level < line.level);
      nesting = [];
    }
    const sections = headings.map(({ section }) => section);
    if (starts.has(line) && (line.kind === 'box' || line.kind === 'heading')) {
      const body = bodyOf(lines, at, starts);
      at += body.length;
      nesting = nesting.filter(({ indent }) => indent < line.indent);
      const parent =
        numbered.get(line.number?.replace(/\.?[^.]*$/, '') ?? '') ?? nesting.at(-1)?.task ?? null;
      const task = taskOf(line, body, parent, sections);
      list.tasks.push(task);
      nesting.push({ indent: line.indent, task });
      if (task.number) numbered.set(task.number, task);
    } else if (line.kind === 'checkpoint') {
      const wrapped = paragraphAfter(lines, at);
      at += wrapped.length;
      const title = [line.title, ...wrapped].join(' ');
      const flags = { done: false, optional: false, checkpoint: true };
      list.tasks.push({
        number: null,
        line: line.line,
        title,
        details: '',
        ...flags,
        parent: null,
        sections,
      });
    } else if (line.kind === 'heading' && line.level > 1)
      headings.push({
        level: line.level,
        section: { title: line.text.slice(0, LONGEST_HEADING), notes: [] },
      });
    else if (line.kind === 'box') list.strays.push({ line: line.line, title: line.title });
    else if (line.kind === 'text') sections.at(-1)?.notes.push(line.raw);
  }
  return list;
}

/** Tasks are the numbered boxes. With none, the numbered headings over boxes; or else the outermost boxes. */
function startsOf(lines: TaskLine[]): Set<TaskLine> {
  const boxes = lines.filter((line) => line.kind === 'box');
  const numbered = boxes.filter(({ number }) => number !== null);
  if (numbered.length > 0) return new Set(numbered);
  const headings = new Set<TaskLine>();
  let above: Heading | undefined;
  for (const line of lines) {
    if (line.kind === 'heading') above = line;
    else if (line.kind === 'box' && above?.number) headings.add(above);
  }
  if (headings.size > 0) return headings;
  const margin = boxes.reduce((least, { indent }) => Math.min(least, indent), Infinity);
  return new Set(boxes.filter(({ indent }) => indent < margin + 2));
}

function bodyOf(lines: TaskLine[], start: number, starts: Set<TaskLine>): TaskLine[] {
  const head = lines[start] as TaskLine;
  const underHeading = head.raw.startsWith('#');
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] as TaskLine;
    if (starts.has(line)) break;
    if (line.indent > head.indent || line.kind === 'blank' || line.kind === 'code') continue;
    if (line.kind === 'box' && underHeading) continue;
    if (line.kind !== 'text') break;
    const newParagraph = lines[end - 1]?.kind === 'blank' && !CONTINUES.test(line.raw.trimStart());
    const detailsGoOn = (lines[end + 1]?.indent ?? 0) > head.indent;
    if (newParagraph && !underHeading && !detailsGoOn) break;
  }
  return lines.slice(start + 1, end);
}

function paragraphAfter(lines: TaskLine[], start: number): string[] {
  let end = start + 1;
  while (lines[end]?.kind === 'text') end++;
  return lines.slice(start + 1, end).map(({ raw }) => raw.trim());
}

function taskOf(head: Box | Heading, body: TaskLine[], parent: Task | null, sections: Section[]): Task {
  const margin = body.reduce((least, { raw, indent }) => (raw ? Math.min(least, indent) : least), Infinity);
  const details = body.map(({ raw }) => raw.slice(margin)).join('\n');
  return {
    number: head.number,
    line: head.line,
    title: head.title,
    details: details.replace(/^\n+/, '').trimEnd(),
    done: head.kind === 'box' ? head.ticked : body.every((line) => line.kind !== 'box' || line.ticked),
    optional: head.optional || parent?.optional === true,
    checkpoint: CHECKPOINT.test(head.title.slice(0, 80)),
    parent,
    sections,
  };
}
