// Reads the tasks of a Kiro or Spec Kit tasks.md.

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

// Says what each line of a tasks.md is.

interface Common {
  /** From 1. */
  line: number;
  /** The whole line, with its indentation as spaces. */
  raw: string;
  indent: number;
}

/** What follows a checkbox or a heading's marks. */
interface Label {
  /** `2.1` or `T012`. */
  number: string | null;
  title: string;
  optional: boolean;
}

type Box = Common & Label & { kind: 'box'; ticked: boolean };
type Heading = Common & Label & { kind: 'heading'; level: number; text: string };
type TaskLine =
  | Box
  | Heading
  | (Common & { kind: 'checkpoint'; title: string })
  | (Common & { kind: 'blank' | 'rule' | 'text' | 'code' });

const BOX = /^(?:[-*+]|(\d+)[.)]|#{1,6})\s+\[([ xX✓✔~/-]?)\](?![([])(\\?\*(?!\*))?\s*/;
const HEADING = /^(#{1,6})\s+/;
const CHECKPOINT_LINE = /^\*\*Checkpoint(?:\*\*\s?[:：]|[:：]\*\*)\s*/i;
const RULE = /^(?:-{3,}|\*{3,}|_{3,})$/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const NUMBER =
  /^(\*\*)?(?:[Tt]ask\s)?(T-?\d+[a-z]?|\d{1,4}(?:\.\d{1,4}){1,8}[a-z]?|\d{1,4}[a-z]?(?=[.):*\\]|\s[^a-z]))[.):]?(\*\*|\\?\*)?[.:]?(?:\s+|$)/;
const OPTIONAL = /^\(optional\)|\(optional\)$/i;

/**
 * At most two blank lines in a row are kept.
 * `unclosed` is the line of a code block or comment that hides the rest of the file.
 */
function readLines(text: string): { lines: TaskLine[]; unclosed: number | null } {
  const lines: TaskLine[] = [];
  let hidden: { line: number; ends: (content: string) => boolean } | undefined;
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    const content = written.trim();
    if (content === '' && lines.at(-1)?.raw === '' && lines.at(-2)?.raw === '') continue;
    const margin = written.slice(0, written.length - written.trimStart().length);
    const indent = content ? margin.replaceAll('\t', '    ').length : 0;
    const common = { line: index + 1, raw: ' '.repeat(indent) + content, indent };
    const ends = hidden?.ends ?? opening(content);
    lines.push(ends ? { ...common, kind: 'code' } : classify(content, common));
    if (hidden) hidden = hidden.ends(content) ? undefined : hidden;
    else if (ends) hidden = { line: common.line, ends };
  }
  return { lines, unclosed: hidden?.line ?? null };
}

/** For a line that opens a code block or a comment, the test of the line that ends it. */
function opening(content: string): ((later: string) => boolean) | undefined {
  const fence = FENCE.exec(content)?.[0];
  if (fence) return (later) => later.startsWith(fence) && /^[`~]+$/.test(later);
  if (content.startsWith('<!--') && !content.includes('-->')) return (later) => later.includes('-->');
  return undefined;
}

function classify(content: string, common: Common): TaskLine {
  const box = BOX.exec(content);
  if (box) {
    const [marks, position = null, tick = '', star] = box;
    const { number, title, optional } = labelOf(content.slice(marks.length));
    const label = { number: number ?? position, title, optional: optional || star !== undefined };
    return { ...common, ...label, kind: 'box', ticked: /[xX✓✔]/.test(tick) };
  }
  const heading = HEADING.exec(content);
  if (heading) {
    const text = content.slice(heading[0].length);
    return { ...common, ...labelOf(text), kind: 'heading', level: heading[1]?.length ?? 1, text };
  }
  if (CHECKPOINT_LINE.test(content))
    return { ...common, kind: 'checkpoint', title: content.replace(CHECKPOINT_LINE, '') };
  return { ...common, kind: content === '' ? 'blank' : RULE.test(content) ? 'rule' : 'text' };
}

function labelOf(text: string): Label {
  const [marks = '', bold, number = null, closing] = NUMBER.exec(text) ?? [];
  const rest = text.slice(marks.length);
  const title = bold && closing !== '**' ? rest.replace('**', '') : rest;
  return { number, title, optional: (closing !== undefined && closing !== '**') || OPTIONAL.test(title) };
}
