// Reads the acceptance criteria of a BMAD story, or of each story in an epic. One criterion may run over many lines.
import { groupBy } from '../group-by';
import { dropStart, plainText, withoutHidden } from './markdown';
import { type Block, blocksOf, type OutlineLine, readOutline } from './outline';
import { type Reading, type Requirement, requirement, type SpecFile } from './reading';
import { isCriteriaHeading } from './sections';
import { findUnread } from './unread';

const STORY = /^Story (\d{1,6}(?:[.-]\d{1,6}){0,3}[a-z]?)\b[\s:：.–—-]*/i;
const LABEL = /^(AC[- ]?#?(\d{1,6}(?:\.\d{1,6}){0,3}[a-z]?))(?![a-z\d])[\s:：.)–—-]*/;
/** What the developer is told or writes down, which is no criterion however it is worded. */
const NOTES = /^(?:tasks\b|dev notes|dev agent record|qa results|change log|senior developer review)/i;
const ADVICE = 'Put it under "Acceptance Criteria", as an item like those around it.';

export function isBmadStory({ text }: SpecFile): boolean {
  const shown = withoutHidden(text);
  if (/^#{2,3} Tasks ?\/ ?Subtasks/im.test(shown) || /^# Story \d+[.-]\d/m.test(shown)) return true;
  return /^#{1,2} Epic \d/m.test(shown) && /^#{2,3} Story \d+\.\d/m.test(shown);
}

export function readBmadStory({ text }: SpecFile): Reading {
  const outline = readOutline(text);
  const { file, lines } = outline;
  const notes = new Set(lines.filter(({ headings }) => headings.some(({ text }) => NOTES.test(text))));
  const blocks = sectionsOf(lines.filter((line) => !notes.has(line))).flatMap(splitCriteria);
  const stories = groupBy(blocks, ({ head }) => head.headings.findLast((each) => STORY.test(each.text)));
  const criteria = [...stories].flatMap(([story, own]) =>
    own.map((block, index) => criterionOf(file, block, index + 1, story, stories.size === 1)),
  );
  return { criteria, unread: findUnread(text, outline, [...criteria, ...notes], ADVICE) };
}

/** The lines under each heading of acceptance criteria, which in an epic is a bold line. */
function sectionsOf(lines: OutlineLine[]): OutlineLine[][] {
  const sections: OutlineLine[][] = [];
  let depth = 0;
  for (const line of lines) {
    const isHeading = line.kind === 'heading';
    if (isHeading && line.depth <= depth) depth = 0;
    const mayHead = isHeading || (line.kind === 'prose' && !line.code && line.text.length < 24);
    if (depth > 0) sections.at(-1)?.push(line);
    else if (mayHead && isCriteriaHeading(line.text)) {
      depth = isHeading ? line.depth : (line.headings.at(-1)?.depth ?? 6);
      sections.push([]);
    }
  }
  return sections;
}

/** Splits a section by the surest mark that it uses: labels, numbers, "Given", bullets or paragraphs. */
function splitCriteria(lines: OutlineLine[]): Block[] {
  const items = lines.filter(({ kind, code }) => kind !== 'heading' && kind !== 'row' && !code);
  const margin = items.reduce((least, { depth }) => Math.min(least, depth), Infinity);
  const isOuter = ({ kind, depth, code }: OutlineLine): boolean =>
    !code && (kind === 'heading' || depth < margin + 2);
  const marks: ((line: OutlineLine) => boolean)[] = [
    ({ text, kind, adjacent }) => LABEL.test(text) && (kind !== 'prose' || !adjacent || /[:：]/.test(text)),
    ({ kind }) => kind === 'numbered',
    ({ text }) => /^Given\b/i.test(text),
    ({ kind }) => kind === 'bullet',
    ({ kind, adjacent }) => kind === 'prose' && !adjacent,
  ];
  const mark = marks.find((each) => lines.some((line) => isOuter(line) && each(line)));
  const starts = (line: OutlineLine): boolean => isOuter(line) && mark?.(line) === true;
  return blocksOf(lines, (line) => starts(line) || line.kind === 'heading').filter(({ head }) =>
    starts(head),
  );
}

function criterionOf(
  file: string,
  { head, body }: Block,
  position: number,
  story: OutlineLine | undefined,
  isOnlyStory: boolean,
): Requirement {
  const [lead = '', written, number = position] = LABEL.exec(head.text) ?? [];
  const label = written?.replace(/[ #]/g, '');
  const group = story ? `US${STORY.exec(story.text)?.[1]}` : null;
  const id = label && isOnlyStory ? label : [group ?? [], label ?? position].flat().join('.');
  const whole = plainText(file, [head, ...body]);
  return requirement(dropStart(whole, lead.length + (whole.text[lead.length] === ';' ? 1 : 0)), {
    id,
    group,
    title: story?.text.replace(STORY, '') || null,
    // A story's tasks say "AC: 2".
    aliases: isOnlyStory && id !== `AC${number}` ? [`AC${number}`] : [],
    form: 'scenario',
    misnumbered: label || head.number === 1 || head.number === position ? null : head.number,
  });
}
