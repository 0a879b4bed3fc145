// Gathers the lines of a spec into entries: an item or a sentence, with all that continues it.
import { dropStart, type Line, type PlainText, plainText, readLines, withoutHidden } from './markdown';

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

export function readEntries(source: string): Entry[] {
  const file = withoutHidden(source);
  const found: { first: Line; lines: Line[]; section: Section }[] = [];
  const sections: Section[] = [];
  let open: Open | undefined;
  let before = '';
  for (const line of readLines(file)) {
    const { text } = plainText(file, [line]);
    const level = headingLevel(line, file.slice(line.start, line.end), text);
    const nested = open !== undefined && open.first.kind !== 'prose' && line.depth > open.first.depth + 1;
    if (level && (level < BOLD_OTHER || !nested || isCriteriaHeading(text))) {
      while ((sections.at(-1)?.level ?? 0) >= level) sections.pop();
      sections.push(openSection(sections.at(-1) ?? TOP, level, text));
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

// Classifies a spec's headings: which hold criteria, which name a requirement, which are out of scope.

/** A requirement or a user story. */
export interface Group {
  id: string;
  title: string;
}

interface Section {
  level: number;
  /** What this heading itself announces. */
  holds: 'criteria' | 'requirements' | 'group' | 'other';
  /** At or below a heading of acceptance criteria. */
  accepting: boolean;
  /** At or below a heading of requirements or criteria. */
  requiring: boolean;
  /** At or below a heading of what is not asked for, such as the defect of a bugfix. */
  excluded: boolean;
  group: Group | null;
}

const TOP: Section = {
  level: 0,
  holds: 'other',
  accepting: false,
  requiring: false,
  excluded: false,
  group: null,
};

const NUMBER = '(\\d{1,6}(?:\\.\\d{1,6}){0,5}[a-z]?)(?![a-z\\d])';
const STORY = new RegExp(`^(?:user story|story|US)[ -]?${NUMBER}`, 'i');
const REQUIREMENT = new RegExp(
  `^(?:requirement|requisito|requerimiento|exigence|anforderung|требование|要件|要求|需求|요구 ?사항|REQ|FR|R)[ #-]{0,2}${NUMBER}`,
  'i',
);
const CODED_HEADING = /^((?:[A-Z]{1,8}-){1,3}\d{1,6}(?:\.\d{1,6}){0,5})(?![a-z\d])/;
const NUMBERED = new RegExp(`^${NUMBER}[.):]? `);

const CRITERIA =
  /^(?:acceptance (?:criteri|scenario|test)|success criteria|measurable outcomes|(?:expected|unchanged) behaviou?r|crit[eéè]r\S{1,4} d|akzeptanzkriterien|受け?入れ?(?:基準|条件)|验收|驗收|(?:수용|인수|승인) ?(?:기준|조건))/i;
const REQUIREMENTS = /\brequirements\b|\brequisitos\b|anforderungen|exigences|要件|需求|요구 ?사항/i;
const EXCLUDED =
  /^(?:non[- ]?(?:goals|requirements)|out[- ]of[- ]scope|current behaviou?r|glossary|clarifications|open questions|key entities|対象外|用語集)(?: ?[(:]|$)|(?:acceptance checklist|quick guidelines)/i;

function isCriteriaHeading(title: string): boolean {
  return CRITERIA.test(title);
}

function namesGroup(title: string): boolean {
  return STORY.test(title) || REQUIREMENT.test(title);
}

function openSection(parent: Section, level: number, title: string): Section {
  const topic = title.replace(NUMBERED, '').replace(/^[^\p{L}\d]+/u, '');
  const group = readGroup(title, topic, parent);
  const criteria = !group && CRITERIA.test(topic);
  // A title such as "Requirements Document" does not count, since the introduction is under it too.
  const requirements = !group && REQUIREMENTS.test(topic) && (level > 1 || !topic.includes(' '));
  return {
    level,
    holds: group ? 'group' : criteria ? 'criteria' : requirements ? 'requirements' : 'other',
    accepting: criteria || (parent.accepting && !group),
    requiring: parent.requiring || criteria || group !== null || (requirements && level > 1),
    excluded: !group ? parent.excluded || EXCLUDED.test(topic) : parent.excluded && !namesGroup(topic),
    group: group ?? parent.group,
  };
}

function readGroup(title: string, topic: string, { requiring, accepting }: Section): Group | null {
  const story = STORY.exec(topic);
  const match =
    story ??
    REQUIREMENT.exec(topic) ??
    (requiring ? CODED_HEADING.exec(topic) : null) ??
    (requiring && !accepting && !CRITERIA.test(topic) ? NUMBERED.exec(title) : null);
  if (!match) return null;
  return {
    id: `${story ? 'US' : ''}${match[1]}`,
    title: match.input.slice(match[0].length).replace(/^[\s:：.–—-]+/, ''),
  };
}
