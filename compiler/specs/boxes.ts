// The checkboxes of a task list, by the names that a stage's `ticks` gives them.
import type { Span } from '../files/source';
import { readStories, withoutPasses } from './ralph-stories';
import { readTaskLines } from './task-lines';

export interface Box {
  /** Its number, or else the start of its text. The second of one name ends in ` (2)`. */
  name: string;
  line: number;
  ticked: boolean;
  /** What a tick replaces. */
  mark: Span;
  /** What is written there when it is ticked, and when it is not. */
  marks: [string, string];
}

const LONGEST_NAME = 60;

const isJson = (path: string): boolean => /\.json$/i.test(path);

export function readBoxes(path: string, text: string): Box[] {
  const uses = new Map<string, number>();
  return (isJson(path) ? storyBoxes(text) : markdownBoxes(text)).map((box) => {
    const words = box.name.replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ');
    const name = [...words].slice(0, LONGEST_NAME).join('').trim() || 'untitled';
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return { ...box, name: use === 1 ? name : `${name} (${use})` };
  });
}

function markdownBoxes(text: string): Box[] {
  return readTaskLines(text).lines.flatMap((each) => {
    if (each.kind !== 'box') return [];
    const { number, title, line, ticked, mark } = each;
    return { name: number ?? title, line, ticked, mark, marks: ['x', ' '] };
  });
}

function storyBoxes(text: string): Box[] {
  return (readStories(text)?.stories ?? []).map(({ id, line, passes, mark }) => {
    // A story without `passes` is given one.
    const field = (value: boolean): string => (mark.start === mark.end ? `, "passes": ${value}` : `${value}`);
    return { name: id, line, ticked: passes, mark, marks: [field(true), field(false)] };
  });
}

/** Changes the marks of the named boxes, and not a character besides. */
export function setBoxes(
  path: string,
  text: string,
  names: string[],
  ticked: boolean,
): { text: string; missing: string[] } {
  const missing = new Set(names);
  let result = '';
  let from = 0;
  for (const box of readBoxes(path, text)) {
    if (!missing.delete(box.name) || box.ticked === ticked) continue;
    result += text.slice(from, box.mark.start) + box.marks[ticked ? 0 : 1];
    from = box.mark.end;
  }
  return { text: result + text.slice(from), missing: [...missing] };
}

/** The same for two texts that differ only in their ticks, and in what a tool that ticks does to the layout. */
export function withoutTicks(path: string, text: string): string {
  if (isJson(path)) return withoutPasses(text);
  const marks = markdownBoxes(text).map(({ mark }) => mark);
  const between = [...marks, undefined].map((mark, at) => text.slice(marks[at - 1]?.end ?? 0, mark?.start));
  return between.join('').replace(/\r\n?/g, '\n').trim();
}
