// Finds requirements and stories whose headings are in unknown words, such as "Wymaganie 2", by their shape.
// Their criteria would otherwise be counted straight through, so that one more criterion moved every later id.
import type { Line } from './markdown';
import { type Group, isCriteriaHeading, isExcludedHeading, namesGroup, topicOf } from './sections';

interface TextLine {
  line: Line;
  text: string;
  /** Zero for a line that is no heading. */
  level: number;
}

/** Up to three words and a number, which ends the heading or comes before its title. */
const NAMED = /^((?:[\p{L}\p{M}]{1,30}[ -]?){1,3}?)#?(\d{1,4})(?:$| ?[:(–—-] ?|\. )/u;
const STORY = /stor|hist[oó]ri|récit|geschichte|истори|ストーリー|故事|스토리/i;
const DEMAND = /(?<![a-z])shall(?![a-z])|^given\b/i;

export function findOtherGroups(lines: TextLine[]): Map<Line, Group> {
  const groups = new Map<Line, Group>();
  let above: { level: number; closed: boolean }[] = [];
  for (const [index, { line, text, level }] of lines.entries()) {
    if (level === 0) continue;
    above = above.filter((each) => each.level < level);
    const topic = topicOf(text);
    // Nothing inside a group, a list of criteria or an excluded section starts a group.
    const closed =
      above.at(-1)?.closed || namesGroup(topic) || isCriteriaHeading(topic) || isExcludedHeading(text);
    const group = closed || level === 1 ? undefined : groupIn(topic.slice(0, 300).normalize('NFKC'));
    const isGroup = group !== undefined && holdsCriteria(lines, index);
    if (isGroup) groups.set(line, group);
    above.push({ level, closed: closed || isGroup });
  }
  return groups;
}

function groupIn(topic: string): Group | undefined {
  const [lead, words = '', number] = NAMED.exec(topic) ?? [];
  if (lead === undefined) return undefined;
  const isStory = STORY.test(words) || /\bP\d\)/.test(topic);
  return { id: `${isStory ? 'US' : ''}${number}`, title: topic.slice(lead.length) };
}

/** Whether it has a numbered list that is a demand or has a heading of its own, and no group further down. */
function holdsCriteria(lines: TextLine[], start: number): boolean {
  const own = lines[start]?.level ?? 0;
  let [headed, found] = [false, false];
  for (let index = start + 1; index < lines.length; index++) {
    const { line, text, level } = lines[index] as TextLine;
    if (level > 0 && level <= own && !isCriteriaHeading(text)) break;
    if (level > 0 && (namesGroup(topicOf(text)) || (!isCriteriaHeading(text) && NAMED.test(text))))
      return false;
    headed ||= level > 0;
    found ||= line.kind === 'numbered' && (headed || DEMAND.test(text));
  }
  return found;
}
