// Finds the text of a Markdown spec that looks like a criterion, and is in none.
import type { Span } from '../files/source';
import { withoutHidden } from './markdown';
import type { Outline, OutlineLine } from './outline';
import type { Unread } from './reading';
import { isCriteriaHeading, isExcludedHeading, isUserStory } from './sections';
import { findUnreadLists } from './unread-lists';

const SHALL =
  /(?<![A-Za-z])(?:[Ss]hall|SHALL|MUST|DEBE(?:RÁ)?N?|DEVE(?:RÁ|M)?|DOI(?:VEN)?T|MUSS|SOLL|ДОЛЖ)(?![A-Za-z])/;
/** Too common in prose to count outside a list. */
const MUST =
  /(?<!\p{L})(?:must|debe(?:rá)?n?|deve(?:rá|m)?|doi(?:ven)?t|muss|müssen|musi|moet|должн?\p{L}+)(?!\p{L})|必须|必須|应当|應當|なければならない|すること。?$|[해어여]야 ?(?:한다|합니다)/iu;
const SCENARIO =
  /^(?:given|when|dado|cuando|quando|étant donné|wenn|angenommen|когда|дано)\s.*\s(?:then|entonces|então|alors|dann|тогда)\s|^(?:GIVEN|WHEN|THEN)\b|^Scenario ?\d*[:：]/iu;
const STEP = /^\*\*(?:given|when|then)\*\*/i;
const LABELLED = /^[[|]? ?(?:\p{Lu}{1,8}-){1,3}\d{1,6}[.\d]*[\] ]*[:：|]|^(?:N?FR|SC|AC|REQ)-?\d{1,6}\b/u;
const EDGE_CASES =
  /^[^\p{L}]*(?:edge[- ]cases?|casos? (?:l[íi]mite|extremos?|de borda|borde)|cas limites|randfälle|grenzfälle|граничные|エッジケース|境界|边界|边缘|邊界|엣지|예외 ?상황)/iu;
// Only this much of a line is searched, since a heading is searched again for each line under it.
const [LONGEST_LINE, LONGEST_HEADING] = [2000, 100];

/** `accounted` is the criteria, and whatever else the format has a meaning for. */
export function findUnread(
  text: string,
  { file, lines }: Outline,
  accounted: Span[],
  advice: string,
): Unread[] {
  const isAccounted = overlapTest(accounted);
  const found: Unread[] = [];
  let open: { unread: Unread; first: OutlineLine } | undefined;
  for (const line of lines) {
    const { start, end } = line;
    if (line.code || isAccounted(line)) open = undefined;
    else if (open && continues(open.first, line)) {
      Object.assign(open.unread, { end, text: `${open.unread.text} ${line.text}` });
    } else if (looksLikeCriterion(line, file.slice(start, end))) {
      open = { unread: { start, end, text: line.text, advice }, first: line };
      found.push(open.unread);
    } else open = undefined;
  }
  const isTaken = overlapTest([...accounted, ...found]);
  const lists = findUnreadLists(lines, (line) => isTaken(line) || isUnderEdgeCases(line), advice);
  return [...[...found, ...lists].sort((a, b) => a.start - b.start), ...unclosed(text)];
}

/** Tells whether a span overlaps any of these. It must be asked in the file's order. */
export function overlapTest(spans: Span[]): (span: Span) => boolean {
  const sorted = spans.toSorted((a, b) => a.start - b.start);
  let next = 0;
  return ({ start, end }) => {
    while ((sorted[next]?.end ?? Infinity) <= start) next++;
    return (sorted[next]?.start ?? Infinity) < end;
  };
}

function continues(first: OutlineLine, line: OutlineLine): boolean {
  if (first.kind === 'heading' || line.kind === 'heading' || line.box) return false;
  if (line.kind === 'prose') return line.adjacent;
  return line.depth > first.depth + 1 || /^(?:THEN|AND|Then|And)\b/.test(line.text);
}

function isUnderEdgeCases({ headings }: OutlineLine): boolean {
  return EDGE_CASES.test(headings.at(-1)?.text.slice(0, LONGEST_HEADING) ?? '');
}

function looksLikeCriterion(line: OutlineLine, raw: string): boolean {
  const { kind, box, headings, text: whole } = line;
  const text = whole.slice(0, LONGEST_LINE);
  const titles = headings.map((each) => each.text.slice(0, LONGEST_HEADING));
  if (text === '' || isUserStory(text) || titles.some(isExcludedHeading)) return false;
  if (kind === 'heading') return /^(?:Scenario|Requirement)[:：]/i.test(text) || SHALL.test(text);
  if (box || SHALL.test(text) || SCENARIO.test(text) || STEP.test(raw) || LABELLED.test(text)) return true;
  if (kind === 'prose') return false;
  if (isUnderEdgeCases(line)) return !/^[^?？]*[?？]$/.test(text);
  return MUST.test(text) || (kind !== 'row' && titles.some(isCriteriaHeading) && !raw.endsWith('**'));
}

/** A code block or comment that never ends hides every criterion below it. */
function unclosed(text: string): Unread[] {
  const hidden = withoutHidden(`${text}\nend`);
  if (hidden.endsWith('end')) return [];
  const shown = hidden.trimEnd().length;
  const opening = /```|~~~|<!--/.exec(text.slice(shown));
  const start = shown + (opening?.index ?? 0);
  const advice = 'A code block or comment that starts here or below never ends. Close it.';
  return [{ start, end: start + (opening?.[0].length ?? 0), text: opening?.[0] ?? '', advice }];
}
