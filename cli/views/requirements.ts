import { parseEars } from '../../compiler/ears/parse';
import type { Requirement } from '../../compiler/specs/requirements';
import { bold, dim, type Line, type Tone, toned, WRAP } from '../terminal/line';

/** The id column's limit, so that one long id does not push every sentence to the right. */
const WIDEST_ID = 16;

/** The sentence with its keywords and its system picked out, which shows how it was split. */
function sentenceCells(text: string): [pattern: string, words: Line] {
  const sentence = parseEars(text);
  if (!('clauses' in sentence)) return ['unparsed', [text]];
  const marks = sentence.clauses.flatMap((clause): { start: number; end: number; tone: Tone }[] => {
    if (clause.keyword) return [{ ...clause.keyword, tone: 'cyan' }];
    if (clause.role === 'system') return [{ ...clause, tone: 'bold' }];
    return clause.role === 'response' && 'modal' in sentence ? [{ ...sentence.modal, tone: 'cyan' }] : [];
  });
  const words = marks.flatMap(({ start, end, tone }, index) => [
    text.slice(marks[index - 1]?.end ?? 0, start),
    toned(tone, text.slice(start, end)),
  ]);
  return [
    'pattern' in sentence ? sentence.pattern : 'scenario',
    [...words, text.slice(marks.at(-1)?.end ?? 0)],
  ];
}

/** Each criterion under its group's heading, with a blank line after each group. */
export function requirementLines(requirements: Requirement[]): Line[] {
  const width = requirements.reduce((widest, { id }) => Math.max(widest, Math.min(id.length, WIDEST_ID)), 0);
  return requirements.flatMap(({ id, text, group, title }, index): Line[] => {
    const [pattern, words] = sentenceCells(text);
    const opens = group !== null && requirements[index - 1]?.group !== group;
    return [
      ...(opens ? [[bold(group), ...(title ? ['  ', WRAP, bold(title)] : [])]] : []),
      ['  ', id.padEnd(width + 2), dim(pattern.padEnd('ubiquitous'.length + 2)), WRAP, ...words],
      ...(requirements[index + 1]?.group === group ? [] : [[]]),
    ];
  });
}
