// Examples in documentation that run as tests: Rust's doc tests and Python's doctests.

import type { Format } from './format';
import { type Layout, type RangePart, rangeFormat } from './ranges';

/** The prose around the examples is no check. One that has gone with its function is not put back. */
export function examplesPart(key: string, examples: string[], start: number, end: number): RangePart {
  return {
    key: `${key} examples`,
    kind: examples.length > 0 ? 'fixture' : undefined,
    value: examples.map((example) => example.replace(/\s+/g, ' ').trim()).join('\n'),
    mayGrow: true,
    start,
    end,
    containers: null,
  };
}

/** `comments` is the text between two items, and `mark` starts the lines that count. */
export function rustExamples(comments: string, mark: '///' | '//!'): string[] {
  const lines = comments.split('\n').map((line) => line.trim());
  const text = lines.flatMap((line) => (line.startsWith(mark) ? line.slice(3).trim() : [])).join('\n');
  return (text.match(/^```[\s\S]*?^```/gm) ?? []).filter((block) => !/^```(text|ignore)\b/.test(block));
}

const STRING = String.raw`[rRuU]?(?:"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?''')`;
const LINE_END = String.raw`[ \t]*(?:#.*)?\r?\n`;
/** Whole lines, so that a docstring can be put where there is none. */
const DOCSTRING = String.raw`(?:${LINE_END})*(?<docstring>[ \t]*${STRING}${LINE_END})?`;
const MODULE = new RegExp(`^${DOCSTRING}`);
/** Other strings and comments are matched too, so that a definition inside one is passed over. */
const DEFINITION = new RegExp(
  String.raw`^(?<indent>[ \t]*)(?:async )?(?:def|class) (?<name>\w+)(?:[^\n]|\n(?![ \t]*(?:def|class|async) )){0,5000}?:${LINE_END}${DOCSTRING}|${STRING}|#.*`,
  'gm',
);

function docstringPart(key: string, { 0: all, groups, index }: RegExpExecArray): RangePart {
  const docstring = groups?.docstring ?? '';
  const examples =
    docstring
      .trim()
      .slice(0, -3)
      .match(/>>>.*(?:\r?\n(?![ \t]*>>>)[ \t]*\S.*)*/g) ?? [];
  const end = index + all.length;
  return examplesPart(key, examples, end - docstring.length, end);
}

function docstringsOf(text: string): Layout {
  const head = MODULE.exec(text);
  const parts = head ? [docstringPart('', head)] : [];
  const outer: { depth: number; name: string }[] = [];
  for (const match of text.matchAll(DEFINITION)) {
    const { indent = '', name } = match.groups ?? {};
    if (!name) continue;
    while ((outer.at(-1)?.depth ?? -1) >= indent.length) outer.pop();
    outer.push({ depth: indent.length, name });
    parts.push(docstringPart(outer.map((each) => each.name).join('.'), match));
  }
  return { parts, openings: new Map() };
}

export const doctests: Format = { ...rangeFormat(docstringsOf, /^[ \t]*>>> /m), inSource: true };
