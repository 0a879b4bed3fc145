// Reads the tasks of a Markdown checklist, such as a tasks.md.
import type { SpecFile } from './reading';
import { type BoxLine, type Heading, readTaskLines, type TaskLine } from './task-lines';
import { type Ordering, readOrdering } from './task-order';

export interface Task {
  /** As written: `2.1`, `T012`. Numbers may repeat. */
  number: string | null;
  line: number;
  title: string;
  /** The lines under the title, without their common indentation or any sub-task. */
  details: string;
  /** The title and the details, each with its line's number. */
  lines: { line: number; text: string }[];
  /** The lines of its own box, and of those among its details that its work must complete. */
  boxes: number[];
  /** The boxes among its details that are not ticked. */
  openBoxes: { line: number; title: string }[];
  /** The criteria that are its own by the file's structure, and not by its words. */
  owns?: string;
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
  number: string | null;
  /** The lines under the heading that belong to no task. */
  notes: string[];
}

export interface TaskList extends Ordering {
  /** In the file's order, sub-tasks included. */
  tasks: Task[];
  /** Checkboxes that are neither a task nor a part of one, such as a list of things to review. */
  strays: { line: number; title: string }[];
  /** The line of a code block or comment that never ends. */
  unclosed: number | null;
}

/** Which boxes start a task. Any other box is a step of the task above it, or else a stray. */
export type TaskStarts = (lines: TaskLine[]) => Set<TaskLine>;

const CHECKPOINT_WORD =
  'checkpoint|punto de (?:control|verificación)|ponto de (?:controle|verificação)|point de contrôle|kontrollpunkt';
const CHECKPOINT = new RegExp(
  String.raw`^\W*(?:(?:final|phase|\d+)\s){0,3}(?:${CHECKPOINT_WORD})(?:\s(?:final|intermedio|akhir))?\W*(?:$|\d|[-–—:(])` +
    '|^(?:最終|最终|최종 ?)?(?:チェックポイント|检查点|체크포인트)',
  'i',
);
/** A box in a form that is not read: quoted, in no list, drawn, or with a word for its mark. */
const LIKE_A_BOX =
  /^(?:>[>\s]*(?:[-*+]\s+)?\[[ xX]\]|\[[ xX]\]\s|(?:[-*+]\s+)?[☐☑☒]|[-*+]\s+\[\w{1,12}\]\s+(?:T\d|\d+\.))/;
const CONTINUES = /^(?:[-*+]\s|[_*]+(?:Requirements?|Validates))/i;
/** Headings are cut to this length, since each is scanned again for every task under it. */
const LONGEST_HEADING = 300;

export function readTasks(text: string, startsOf: TaskStarts = numberedStarts): TaskList {
  const { lines, unclosed } = readTaskLines(text);
  const starts = startsOf(lines);
  const list: Pick<TaskList, 'tasks' | 'strays'> = { tasks: [], strays: [] };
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
        lines: [],
        boxes: [],
        openBoxes: [],
        ...flags,
        parent: null,
        sections,
      });
    } else if (line.kind === 'heading' && line.level > 1)
      headings.push({
        level: line.level,
        section: { title: line.text.slice(0, LONGEST_HEADING), number: line.number, notes: [] },
      });
    else if (line.kind === 'box') list.strays.push({ line: line.line, title: line.title });
    else if (line.kind === 'text' && LIKE_A_BOX.test(line.raw.trim()))
      list.strays.push({ line: line.line, title: line.raw });
    else if (line.kind === 'text') sections.at(-1)?.notes.push(line.raw);
  }
  return { ...list, unclosed, ...readOrdering(lines, linesOf(list.tasks)) };
}

/** The lines of Markdown that tasks take up. A story in JSON has none. */
export function linesOf(tasks: Task[]): Set<number> {
  return new Set(
    tasks.flatMap((task) => (task.checkpoint ? [task, ...task.lines] : task.lines).map(({ line }) => line)),
  );
}

/** Tasks are the numbered boxes. With none, the numbered headings over boxes; or else the outermost boxes. */
function numberedStarts(lines: TaskLine[]): Set<TaskLine> {
  const boxes = lines.filter((line) => line.kind === 'box');
  const numbered = boxes.filter(({ number }) => number !== null);
  if (numbered.length > 0) return new Set(numbered);
  const headings = new Set<TaskLine>();
  let above: Heading | undefined;
  for (const line of lines) {
    if (line.kind === 'heading') above = line;
    else if (line.kind === 'box' && above?.number) headings.add(above);
  }
  return headings.size > 0 ? headings : outermostBoxes(lines);
}

/** The boxes that are inside no other. */
export function outermostBoxes(lines: TaskLine[]): Set<TaskLine> {
  const starts = new Set<TaskLine>();
  let margin = Infinity;
  for (const line of lines) {
    const isItem = line.kind === 'box' || (line.kind === 'text' && /^\s*(?:[-*+]|\d+[.)])\s/.test(line.raw));
    if (line.kind === 'heading' || (isItem && line.indent < margin + 2)) margin = Infinity;
    if (line.kind !== 'box' || line.indent >= margin + 2) continue;
    starts.add(line);
    margin = line.indent;
  }
  return starts;
}

/** For a file in which every box is work: a box that is in no numbered task is a task too. */
export function readEveryBox({ text }: SpecFile): TaskList {
  const list = readTasks(text);
  const strays = new Set(list.strays.map(({ line }) => line));
  if (strays.size === 0) return list;
  return readTasks(text, (lines) => {
    const loose = outermostBoxes(lines.filter(({ kind, line }) => kind !== 'box' || strays.has(line)));
    return new Set([...numberedStarts(lines), ...loose]);
  });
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

function taskOf(head: BoxLine | Heading, body: TaskLine[], parent: Task | null, sections: Section[]): Task {
  const margin = body.reduce((least, { raw, indent }) => (raw ? Math.min(least, indent) : least), Infinity);
  const details = body.map(({ raw }) => raw.slice(margin)).join('\n');
  // A step that may be skipped is not shown to be done by the task's pass.
  const required = body.flatMap((line) =>
    line.kind === 'box' && (head.optional || !line.optional) ? line : [],
  );
  return {
    number: head.number,
    line: head.line,
    title: head.title,
    details: details.replace(/^\n+/, '').trimEnd(),
    lines: [{ line: head.line, text: head.title }, ...body.map(({ line, raw }) => ({ line, text: raw }))],
    boxes: [...(head.kind === 'box' ? [head] : []), ...required].map(({ line }) => line),
    openBoxes: required.filter(({ ticked }) => !ticked).map(({ line, title }) => ({ line, title })),
    done: head.kind === 'box' ? head.ticked : body.every((line) => line.kind !== 'box' || line.ticked),
    optional: head.optional || parent?.optional === true,
    checkpoint: CHECKPOINT.test(head.title.slice(0, 80)),
    parent,
    sections,
  };
}
