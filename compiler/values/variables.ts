// Tells a `$NAME` that is meant to be expanded from a dollar sign that is meant as text.
import type { Span } from '../files/source';

const REFERENCE = /(?<![\\$])\$(?:\{([A-Za-z_]\w*)(?::?[-+?=][^}]*)?\}|([A-Za-z_]\w*))/g;
const COMMON = /^(?:HOME|PWD|PATH|USER|TMPDIR|XDG_\w+|PAWL_\w+)$/;
/** Variables whose value another program expands. */
const FOR_LATER =
  /(?:^|_)(?:CMD|COMMAND|SCRIPT|HOOK|FORMAT|FMT|TEMPLATE|PATTERN|REGEXP?|PROMPT|PS\d|PAGER|EDITOR|BASH_ENV|MAKEFLAGS)$/i;
/** Text with spaces is taken for a command or a sentence, unless it is options or an HTTP header's value. */
const NOT_A_COMMAND = /^(?:-|(?:Bearer|Basic|token) )/i;

/** The first such reference in the value of the variable `key`. `isSet` knows the names that the author has set. */
export function meantToExpand(
  key: string,
  value: string,
  isSet: (name: string) => boolean,
): (Span & { name: string }) | undefined {
  const text = value.trim();
  if (!text.includes('$') || text.includes('\n')) return undefined;
  const isData = !FOR_LATER.test(key) && (!/\s/.test(text) || NOT_A_COMMAND.test(text));
  for (const { 0: written, 1: braced, 2: bare = '', index } of value.matchAll(REFERENCE)) {
    const name = braced ?? bare;
    const isNamedLikeOne =
      /^[A-Z][A-Z\d_]+$/.test(name) && (braced !== undefined || /^[A-Z]{2,}_[A-Z]{2}/.test(name));
    if (name === key || (isData && (COMMON.test(name) || isSet(name) || isNamedLikeOne)))
      return { name, start: index, end: index + written.length };
  }
  return undefined;
}
