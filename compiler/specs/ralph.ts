// Reads the acceptance criteria of each user story in a Ralph prd.json.
import type { Span } from '../files/source';
import { slug } from './ids';
import { type Reading, requirement, type SpecFile } from './reading';

const KEY = 'acceptanceCriteria';
/** Other keys under which a story says what must hold. */
const LIKE_CRITERIA = /criteri|accept|test|verif|valid|require|scenario|done/i;
const SAFE_ID = /^[A-Za-z0-9][\w.-]{0,59}$/;
const SHAPE = `A prd.json has a list "userStories", each with an "id" and a list of sentences "${KEY}".`;

export function isRalph({ name }: SpecFile): boolean {
  return /\.json$/i.test(name);
}

export function readRalph({ text }: SpecFile): Reading {
  const reading: Reading = { criteria: [], unread: [] };
  let stories: unknown;
  try {
    stories = JSON.parse(text)?.userStories;
  } catch (error) {
    return { ...reading, problem: `It is not valid JSON: ${oneLine((error as Error).message)}.` };
  }
  if (!Array.isArray(stories)) return { ...reading, problem: `It has no user stories. ${SHAPE}` };

  const find = stringFinder(text);
  find('userStories');
  for (const [index, story] of stories.entries()) {
    const { id, title, [KEY]: written } = Object(story);
    const name = typeof id === 'string' || typeof id === 'number' ? String(id) : `US${index + 1}`;
    const group = SAFE_ID.test(name) ? name : slug(name);
    const others = Object.entries(Object(story)).filter(
      ([key, value]) => key !== KEY && LIKE_CRITERIA.test(key) && [value].flat().some(isText),
    );
    const list = find(written === undefined ? name : KEY);
    const sentences: unknown[] = [written ?? []].flat();
    if (sentences.length === 0)
      reading.unread.push({ ...list, text: name, advice: `This story has no criteria. ${SHAPE}` });
    for (const [key] of others)
      reading.unread.push({
        ...list,
        text: `"${oneLine(key)}" of ${name}`,
        advice: `Only "${KEY}" is read, and not "${oneLine(key)}".`,
      });
    for (const [position, sentence] of sentences.entries()) {
      if (typeof sentence !== 'string' || sentence.trim() === '') {
        const advice = `Criterion ${position + 1} of this list is no sentence. ${SHAPE}`;
        reading.unread.push({ ...list, text: name, advice });
        continue;
      }
      const span = find(sentence);
      const anchors = [{ at: 0, start: span.start }];
      reading.criteria.push(
        requirement(
          { ...span, anchors, text: oneLine(sentence) },
          { id: `${group}.${position + 1}`, group, title: typeof title === 'string' ? oneLine(title) : null },
        ),
      );
    }
  }
  return reading;
}

function isText(value: unknown): boolean {
  return Boolean(value) && (typeof value === 'string' || typeof value === 'object');
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** `JSON.parse` keeps no positions. This gives the next string with a value, or else stays where it is. */
function stringFinder(json: string): (value: string) => Span {
  const spans = new Map<string, Span[]>();
  let start = -1;
  for (const { 0: mark, index } of json.matchAll(/\\.|"/g)) {
    if (mark !== '"') continue;
    if (start < 0) start = index + 1;
    else {
      const value: string = JSON.parse(json.slice(start - 1, index + 1));
      if (!spans.get(value)?.push({ start, end: index })) spans.set(value, [{ start, end: index }]);
      start = -1;
    }
  }
  for (const each of spans.values()) each.reverse();
  let last: Span = { start: 0, end: 0 };
  return (value) => {
    const left = spans.get(value) ?? [];
    while ((left.at(-1)?.start ?? Infinity) < last.end) left.pop();
    last = left.pop() ?? last;
    return last;
  };
}
