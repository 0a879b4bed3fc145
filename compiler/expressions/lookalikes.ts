// Text that is meant as an expression, but lacks the `${{ }}` that makes it one.
import { blankOut, type Span } from '../files/source';
import { slotsIn } from './split';

export interface Lookalike extends Span {
  /** The expression, without its braces. */
  body: string;
  /** Its first name, and the member of that which it reads. */
  root: string;
  member: string | undefined;
  opener: string;
}

const ROOT = '(?:inputs|stages|outputs|run|stage|item|index|attempt|feedback)';
const PATH = String.raw`${ROOT}(?:\.[A-Za-z_]\w*(?:-\w+)*|\[(?:\d+|"[\w-]+"|'[\w-]+')\])*(?![\w-])`;
/** What may follow a path in braces: an operator, a call or another language's filter. */
const REST = String.raw`(?:(?:[(:|]| [-+*/?|&=!<>])[^{}\n]{1,200}?)?`;
const FORMS = [
  [String.raw`\$ \{\{|\$\{ \{|\{\{\$|\{\$\{|\{\{`, REST, String.raw`\}\}`],
  [String.raw`\$\(\{\{`, REST, String.raw`\}\}\)?`],
  [String.raw`\$\{`, REST, String.raw`\}\}?`],
  // Single braces are common in code, so only these names count there.
  [String.raw`(?<!\{)\{(?= *(?:inputs|stages)\.)`, '', String.raw`\}`],
  [String.raw`\$\(\(`, '', String.raw`\)\)`],
  [String.raw`\$\(`, '', String.raw`\)`],
  [String.raw`\$\[\[`, '', String.raw`\]\]`],
].map(([open, rest, close]) => `(${open}) *(${PATH}${rest}) *${close}`);
/** After a backslash or another dollar sign, the characters are plainly meant as they are. */
const LOOKALIKE = new RegExp(String.raw`(?<![\\$]|\$\{)(?:${FORMS.join('|')}|(\$)(${PATH}))`, 'g');
const MAY_HOLD_ONE = new RegExp(`[$({[] *${ROOT}`);
const HALF_CLOSED = new RegExp(String.raw`\$\{\{ *(${PATH}${REST}) *\}(?: \})?(?!\})`, 'y');

/** A quick test, which most text fails. */
export function mayHoldLookalike(text: string): boolean {
  return MAY_HOLD_ONE.test(text);
}

export function lookalikesIn(text: string): Lookalike[] {
  return Array.from(blankOut(text, slotsIn(text)).matchAll(LOOKALIKE), (match) => {
    const [opener = '', written = ''] = match.slice(1).filter((group) => group !== undefined);
    const [, root = '', member] = /^(\w+)(?:(?:\.|\[["'])([\w-]+))?/.exec(written) ?? [];
    // In `{"a":${inputs.a}}`, the last brace closes something else.
    const spare = opener === '${' && /\S\}\}$/.test(match[0]) && text.indexOf('{') < match.index;
    const end = match.index + match[0].length - Number(spare);
    return { start: match.index, end, body: written.trim(), root, member, opener };
  });
}

/** The `${{ inputs.x }` that starts here, with one brace at its end. */
export function halfClosedAt(text: string, start: number): (Span & { body: string }) | undefined {
  HALF_CLOSED.lastIndex = start;
  const body = HALF_CLOSED.exec(text)?.[1];
  return body === undefined ? undefined : { start, end: HALF_CLOSED.lastIndex, body: body.trim() };
}

export function inBraces(body: string): string {
  return `\${{ ${body} }}`;
}
