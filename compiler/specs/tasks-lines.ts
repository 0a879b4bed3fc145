// Says what each line of a tasks.md is.

interface Common {
  /** From 1. */
  line: number;
  /** The whole line, with its indentation as spaces. */
  raw: string;
  indent: number;
}

/** What follows a checkbox or a heading's marks. */
export interface Label {
  /** `2.1` or `T012`. */
  number: string | null;
  title: string;
  optional: boolean;
}

export type Box = Common & Label & { kind: 'box'; ticked: boolean };
export type Heading = Common & Label & { kind: 'heading'; level: number; text: string };
export type TaskLine =
  | Box
  | Heading
  | (Common & { kind: 'checkpoint'; title: string })
  | (Common & { kind: 'blank' | 'rule' | 'text' | 'code' });

const BOX = /^(?:[-*+]|(\d+)[.)]|#{1,6})\s+\[([ xX✓✔~/-]?)\](?![([])(\\?\*(?!\*))?\s*/;
const HEADING = /^(#{1,6})\s+/;
const CHECKPOINT = /^\*\*Checkpoint(?:\*\*\s?[:：]|[:：]\*\*)\s*/i;
const RULE = /^(?:-{3,}|\*{3,}|_{3,})$/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const NUMBER =
  /^(\*\*)?(?:[Tt]ask\s)?(T-?\d+[a-z]?|\d{1,4}(?:\.\d{1,4}){1,8}[a-z]?|\d{1,4}[a-z]?(?=[.):*\\]|\s[^a-z]))[.):]?(\*\*|\\?\*)?[.:]?(?:\s+|$)/;
const OPTIONAL = /^\(optional\)|\(optional\)$/i;

/**
 * At most two blank lines in a row are kept.
 * `unclosed` is the line of a code block or comment that hides the rest of the file.
 */
export function readLines(text: string): { lines: TaskLine[]; unclosed: number | null } {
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
  if (CHECKPOINT.test(content))
    return { ...common, kind: 'checkpoint', title: content.replace(CHECKPOINT, '') };
  return { ...common, kind: content === '' ? 'blank' : RULE.test(content) ? 'rule' : 'text' };
}

function labelOf(text: string): Label {
  const [marks = '', bold, number = null, closing] = NUMBER.exec(text) ?? [];
  const rest = text.slice(marks.length);
  const title = bold && closing !== '**' ? rest.replace('**', '') : rest;
  return { number, title, optional: (closing !== undefined && closing !== '**') || OPTIONAL.test(title) };
}
