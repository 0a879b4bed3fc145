// Says what each line of a Markdown checklist is.
import type { Span } from '../files/source';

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

export type BoxLine = Common & Label & { kind: 'box'; ticked: boolean; mark: Span };
export type Heading = Common & Label & { kind: 'heading'; level: number; text: string };
export type TaskLine =
  | BoxLine
  | Heading
  | (Common & { kind: 'checkpoint'; title: string })
  | (Common & { kind: 'blank' | 'rule' | 'text' | 'code' });

/** The first group is all before the mark. Any one symbol is a mark, but a letter is a tag, as in `[P]`. */
const BOX =
  /^((?:[-*+]|(\d+)[.)]|#{1,6})[\s\u200b]*\[)([\s\u200b]{0,3}(?:[xX]|[^\s\p{L}\p{N}\]]\ufe0f?)?\s{0,3})\](?![([])(\\?\*(?!\*))?[\s\u200b]*/u;
const HEADING = /^(#{1,6})\s+/;
const CHECKPOINT_LINE = /^\*\*Checkpoint(?:\*\*\s?[:：]|[:：]\*\*)\s*/i;
const RULE = /^(?:-{3,}|\*{3,}|_{3,})$/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const NUMBER =
  /^(\*\*)?(?:(?:[Ss]ub-?)?[Tt]ask\s)?(T-?\d+[a-z]?|\d{1,4}(?:\.\d{1,4}){1,8}[a-z]?|\d{1,4}[a-z]?(?=[.):*\\]|\s[^a-z]))[.):]?(\*\*|\\?\*)?[.:]?(?:\s+|$)/;
const OPTIONAL_WORD = '[(（[](?:optional|opcional|optionnel|facultatif|任意|オプション|可选)[)）\\]]';
const OPTIONAL = new RegExp(`^${OPTIONAL_WORD}|${OPTIONAL_WORD}$`, 'i');

/**
 * At most two blank lines in a row are kept.
 * `unclosed` is the line of a code block or comment that hides the rest of the file.
 */
export function readTaskLines(text: string): { lines: TaskLine[]; unclosed: number | null } {
  const lines: TaskLine[] = [];
  let hidden: { line: number; ends: (content: string) => boolean } | undefined;
  let line = 0;
  for (const { 1: written = '', index } of text.matchAll(/(?<=^|\n|\r(?!\n))([^\r\n]*)/g)) {
    line++;
    const content = written.trim();
    if (content === '' && lines.at(-1)?.raw === '' && lines.at(-2)?.raw === '') continue;
    const margin = written.slice(0, written.length - written.trimStart().length);
    const indent = content ? margin.replaceAll('\t', '    ').length : 0;
    const common = { line, raw: ' '.repeat(indent) + content, indent };
    const ends = hidden?.ends ?? opening(content);
    lines.push(ends ? { ...common, kind: 'code' } : classify(content, common, index + margin.length));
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

/** `offset` is where the content starts in the file. */
function classify(content: string, common: Common, offset: number): TaskLine {
  const box = BOX.exec(content);
  if (box) {
    const [marks, before = '', position = null, tick = '', star] = box;
    const mark = { start: offset + before.length, end: offset + before.length + tick.length };
    const { number, title, optional } = labelOf(content.slice(marks.length));
    const label = { number: number ?? position, title, optional: optional || star !== undefined };
    return { ...common, ...label, kind: 'box', ticked: /[xX✓✔✅]/.test(tick), mark };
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
