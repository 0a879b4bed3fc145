// Gathers the lines of a spec into entries: an item or a sentence, with all that continues it.
import { dropStart, type Line, type PlainText, plainText, readLines, withoutHidden } from './markdown';
import { findOtherGroups } from './other-groups';
import { isCriteriaHeading, namesGroup, openSection, type Section, TOP } from './sections';

export interface Entry extends PlainText {
  kind: Line['kind'];
  number: number | null;
  /** An id that is written before the text. */
  label: string | null;
  section: Section;
}

/** The entry that the next line may continue. `whole` is set once it has a "shall" or "must". */
interface Open {
  first: Line;
  lines: Line[];
  whole: boolean;
}

const DIGITS = '\\d{1,6}(?:\\.\\d{1,6}){0,5}[a-z]?';
// "SHA-256 digests are kept" has no label, so an unknown prefix needs a colon.
const KNOWN = `(?:N?FR|SC|AC|REQ)-?${DIGITS}`;
const CODED = `(?:[A-Z]{1,8}-){1,3}${DIGITS}`;
const LABEL = new RegExp(
  `^(?:${[
    `(\\d{1,6}\\.${DIGITS})[.:)]? `,
    `(${KNOWN})(?: ?[:：]|\\.? )`,
    `(${CODED}) ?[:：]`,
    `\\[(${KNOWN}|${CODED})\\]:? `,
    `\\| ?(${KNOWN}|${CODED}|\\d{1,6}\\.${DIGITS}) ?\\|`,
  ].join('|')}) ?(?:[–—-] )?`,
);
const BOLD = /^\*\*[^*]+\*\*(?: ?\([^()]*\))?[:：]?$/;
const OPENING = /^(?:WHEN|WHILE|WHERE|IF|THE|GIVEN|FOR|When|While|Where|If|The|Given)\b/;
const MODAL = /\b(?:shall|must)\b/i;
/** Bold lines serve as headings below the six real levels. */
const [BOLD_GROUP, BOLD_OTHER] = [7, 8];

/** With `legacy`, only a heading in known words starts a group. */
export function readEntries(source: string, { legacy = false } = {}): Entry[] {
  const file = withoutHidden(source);
  const found: { first: Line; lines: Line[]; section: Section }[] = [];
  const sections: Section[] = [];
  let open: Open | undefined;
  let before = '';
  const lines = readLines(file).map((line) => {
    const { text } = plainText(file, [line]);
    return { line, text, level: headingLevel(line, file.slice(line.start, line.end), text) };
  });
  const others = legacy ? undefined : findOtherGroups(lines);
  for (const { line, text, level: written } of lines) {
    const other = others?.get(line);
    const level = other ? Math.min(written, BOLD_GROUP) : written;
    const nested = open !== undefined && open.first.kind !== 'prose' && line.depth > open.first.depth + 1;
    if (level && (level < BOLD_OTHER || !nested || isCriteriaHeading(text))) {
      while ((sections.at(-1)?.level ?? 0) >= level) sections.pop();
      sections.push(openSection(sections.at(-1) ?? TOP, level, text, other));
      open = undefined;
    } else if (line.kind === 'row' && !LABEL.test(text)) {
      open = undefined;
    } else if (
      open &&
      !(line.kind !== 'prose' && isTitle(file, open)) &&
      continues(open, line, text, before)
    ) {
      open.lines.push(line);
    } else {
      // An item that is all bold is the title of those below it.
      if (nested && open && isTitle(file, open)) found.pop();
      open = { first: line, lines: [line], whole: false };
      found.push({ first: line, lines: open.lines, section: sections.at(-1) ?? TOP });
    }
    if (open) open.whole ||= MODAL.test(text);
    before = text;
  }
  return found.map(({ first, lines, section }) => {
    const plain = plainText(file, lines);
    const label = LABEL.exec(plain.text);
    const { text, anchors, start, end } = label ? dropStart(plain, label[0].length) : plain;
    return {
      text,
      anchors,
      start,
      end,
      kind: first.kind,
      number: first.number,
      label: label?.slice(1).find(Boolean) ?? null,
      section,
    };
  });
}

function isTitle(file: string, { first, lines, whole }: Open): boolean {
  if (whole || lines.length > 1 || first.kind !== 'bullet' || file[first.start] !== '*') return false;
  return BOLD.test(file.slice(first.start, first.end));
}

/** Zero for a line that is no heading. */
function headingLevel({ kind, depth }: Line, raw: string, text: string): number {
  if (kind === 'heading') return depth;
  if (MODAL.test(text)) return 0;
  if (isCriteriaHeading(text) && /^[^.:：]{1,40}[:：]$|^\S+(?: \S+)?$/.test(text)) return BOLD_OTHER;
  if (kind !== 'prose' || !BOLD.test(raw) || OPENING.test(text)) return 0;
  return namesGroup(text) ? BOLD_GROUP : BOLD_OTHER;
}

function continues({ first, whole }: Open, line: Line, text: string, before: string): boolean {
  const deeper = line.depth > first.depth + 1;
  // A label starts a new entry, unless the line is only wrapped before "1.5 seconds" or "FR-002 says".
  if (LABEL.test(text) && (line.kind !== 'prose' || !deeper || !line.adjacent || MODAL.test(text)))
    return false;
  if (line.kind !== 'prose') {
    if (first.kind !== 'prose') return deeper;
    return whole && (deeper || (line.kind === 'bullet' && before.endsWith(':') && !MODAL.test(text)));
  }
  if (deeper) return true;
  if (!line.adjacent || /^(?:_?Requirements|User Story|Note|Rationale|Priority):/.test(text)) return false;
  return first.kind !== 'prose' || !(/[.。]$/.test(before) || (whole && OPENING.test(text)));
}
