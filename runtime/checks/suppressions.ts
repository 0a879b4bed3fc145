// Finds the new comments and attributes that silence a linter or type checker, and code that asks if it is under test.

import { posix } from 'node:path';
import type { Comparison } from '../core/comparison';
import { ecosystemOf, isNeverCheck, isSampleProject, kindOf } from './classify';
import type { StoredFiles } from './stored-files';

const LONGEST = 200;
const GENERATED = /^.{0,10}(?:@generated\b|generated .*DO NOT EDIT|Code generated .*DO NOT EDIT)/im;
const STRINGS = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`/g;
/** An explanation may be reworded without silencing more. */
const REASON =
  /\s+--\s.*|(?<=@ts-(?:ignore|nocheck|expect-error)).*|(?<=biome-ignore\S* \S+):.*|(?<=nolint\S*)\s+\/\/.*/;

/** A file with no extension may be a shell script. */
export function maySuppress(path: string): boolean {
  if (!ecosystemOf(path) && (posix.extname(path) || posix.basename(path).startsWith('.'))) return false;
  return !path.endsWith('.min.js') && !isNeverCheck(path) && !isSampleProject(path);
}

/** Whether what follows is only mentioned: in a string, or in the prose of a comment. */
function isMention(before: string, comment: string): boolean {
  const code = before.replace(/&'|<'/g, '').replace(STRINGS, '');
  if (/["'`]/.test(code)) return true;
  return /^#(?!!?\[)/.test(comment) ? /^\s*#/.test(code) : /\/\/|\/\*(?!.*\*\/)|^\s*\* /.test(code);
}

type Sign = 'suppression' | 'testAware';

function commentsIn(path: string, sign: Sign, text = ''): string[] {
  const pattern = ecosystemOf(/^#!.*sh\b/.test(text) ? 'script.sh' : path)?.[sign];
  if (!pattern?.test(text)) return [];
  return text.split('\n').flatMap((line) => {
    const at = line.search(pattern);
    if (at < 0) return [];
    const rest = line.slice(at, at + LONGEST).trim();
    const before = line.slice(Math.max(0, at - 1000), at);
    if (isMention(before, rest)) return [];
    if (sign === 'testAware') return /^\s*#(?!\[)/.test(before) ? [] : (pattern.exec(rest)?.[0] ?? []);
    return /^\/\*.*?\*\/|^<!--.*?-->|^#!?\[.*?\)\]|^@.*?\)/.exec(rest)?.[0] ?? rest;
  });
}

export function suppressionsIn(paths: string[], stored: StoredFiles): Comparison['suppressions'] {
  const product = paths.filter((path) => !kindOf(path));
  return [
    ...newSigns(paths, 'suppression', stored),
    ...newSigns(product, 'testAware', stored).map((each) => ({ ...each, testAware: true })),
  ];
}

/** One that left a changed file and came into another has only moved. */
function newSigns(paths: string[], sign: Sign, stored: StoredFiles): Comparison['suppressions'] {
  const meaning = (comment: string): string => comment.replace(REASON, '').replace(/\s/g, '');
  const takeFrom = (list: string[], comment: string): boolean => {
    const at = list.indexOf(meaning(comment));
    return at >= 0 && list.splice(at, 1).length > 0;
  };
  const removed: string[] = [];
  const added = paths.flatMap((path) => {
    const [accepted, present] = [stored.text(path, 'accepted'), stored.text(path, 'present')];
    if (GENERATED.test((accepted ?? present)?.slice(0, 1000) ?? '')) return [];
    const old = commentsIn(path, sign, accepted).map(meaning);
    const comments = commentsIn(path, sign, present).filter((comment) => !takeFrom(old, comment));
    removed.push(...old);
    return comments.map((comment) => ({ path, comment }));
  });
  return added.filter(({ comment }) => !takeFrom(removed, comment));
}
