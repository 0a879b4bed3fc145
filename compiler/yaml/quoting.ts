// Mistakes that come from a value without quotes: syntax errors, with their fix, and text that became a comment.
import { inBraces, lookalikesIn } from '../expressions/lookalikes';
import { split } from '../expressions/split';
import { applyEdits, type Source, type Span } from '../files/source';
import { startsWithIgnore } from '../reporting/ignores';
import type { Fix } from '../reporting/report';
import { quote } from '../reporting/wording';
import { type Edit, endOfBlock, quoted } from './edit';
import type { ParseError } from './parse';
import type { Scalar } from './tree';

export interface Unquoted {
  /** From the value's start to the end of its line. */
  value: Span;
  at: Span;
  message: string;
  fix: Fix | undefined;
}

/** What stands before a value on its line: indent, dashes, key and anchor. */
const LEAD = /^ *(?:- +)*(?:[\w.-]+: +|(?<=- +))(?:&\S+ +)?/;
const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'(?!')/g;
const FIX = 'Put the whole value in quotes.';

export function findUnquoted(source: Source, error: ParseError): Unquoted | undefined {
  const line = source.lineAt(error.start);
  const lead = LEAD.exec(source.slice(line))?.[0];
  if (lead === undefined || error.start < line.start + lead.length) return undefined;
  const value = { start: line.start + lead.length, end: line.end };
  const text = source.slice(value).trimEnd();
  const masked = text.replace(QUOTED, (inQuotes) => '"'.repeat(inQuotes.length));
  // Quotes around the first line of several would not mend it.
  const column = lead.includes(':') ? lead.search(/[^ -]/) : lead.lastIndexOf('-') + 1;
  const fixOf = (edits: Edit[]): Fix | undefined =>
    edits.length > 0 && endOfBlock(source, line.end, column) === line.end
      ? {
          title: 'Put it in quotes',
          edits: edits.map((edit) => ({
            ...edit,
            start: value.start + edit.start,
            end: value.start + edit.end,
          })),
        }
      : undefined;
  const found = (
    message: string,
    start = 0,
    end = text.length,
    edits = quoteWhole(text, masked),
  ): Unquoted => ({
    value,
    at: { start: value.start + start, end: value.start + end },
    message,
    fix: fixOf(edits),
  });

  const first = text.charAt(0);
  if (/^(?:[!@`%,]|\*\S*\s+[^\s#])/.test(text))
    return found(`Unquoted text cannot start with ${quote(first)} in YAML. ${FIX}`);
  if (error.code === 'BAD_DQ_ESCAPE' && first === '"' && text.endsWith('"')) {
    const message = `${source.text.slice(error.start, error.start + 2)} is not an escape that YAML knows. Double the backslash, or use single quotes.`;
    return found(
      message,
      error.start - value.start,
      error.start + 2 - value.start,
      keepBackslashes(text, masked),
    );
  }
  if (first === '"' || first === "'") {
    if (!/^"{2,}\s*[^"\s#]/.test(masked)) return undefined;
    return found(
      'YAML ends this value at its closing quote, but more follows. Put the whole value in the other kind of quotes.',
    );
  }
  if (text.startsWith('{{')) {
    const end = text.replace(/\s+#.*/, '').length;
    const { message, fix } = inDoubleBraces(source, { start: value.start, end: value.start + end }, false);
    return {
      ...found(message, 0, end),
      fix: endOfBlock(source, line.end, column) === line.end ? fix : undefined,
    };
  }
  if (first === '[' || first === '{') {
    const open = masked.indexOf('${{');
    if (open >= 0 && /[\]}]\s*(?:#.*)?$/.test(masked)) {
      const close = masked.indexOf('}}', open);
      const message =
        'Inside [ ] or { }, YAML takes the braces of "${{ }}" for its own. Put the text that holds it in quotes.';
      return found(message, open, close < 0 ? open + 3 : close + 2, quoteItems(text, masked));
    }
    return /^\[+ [^\]]* \]+ *[&|;]/.test(masked)
      ? found(`YAML reads a value that starts with "[" as a list. ${FIX}`)
      : undefined;
  }
  const colon = text.replace(/ #.*/, '').search(/:(?:\s|$)/);
  if (colon < 0 || /^[|>]/.test(text)) return undefined;
  return found(`YAML reads the ": " in ${quote(text)} as the end of a key. ${FIX}`, colon, colon + 1);
}

/** For an unquoted value that starts with `{{`: either an expression without its `$`, or another tool's template. */
export function inDoubleBraces(source: Source, at: Span, inBrackets: boolean): { message: string; fix: Fix } {
  const written = source.slice(at);
  const slips = lookalikesIn(written);
  const lead = 'YAML reads a value that starts with "{{" as a mapping.';
  const fix = (title: string, text: string): Fix => ({
    title,
    edits: [{ start: at.start, end: at.end, text }],
  });
  const [first] = slips;
  if (first?.start !== 0) return { message: `${lead} ${FIX}`, fix: fix('Put it in quotes', quoted(written)) };
  const meant = applyEdits(
    written,
    slips.map((slip) => ({ ...slip, text: inBraces(slip.body) })),
  );
  const key = source.slice({ start: source.lineAt(at.start).start, end: at.start });
  // A script holds no expression, so a whole command is handed to a shell as an argument.
  const isCommand = first.end === written.length && /\b(?:run|probe|setup|start|stop|waiting): +$/.test(key);
  const isPlain = !inBrackets && !/:(?:\s|$)/.test(meant);
  const text = isCommand ? `[bash, -c, ${quoted(meant)}]` : isPlain ? meant : quoted(meant);
  return {
    message: `${lead} An expression starts with "$": write ${isCommand ? text : inBraces(first.body)}.`,
    fix: fix(isCommand ? 'Run its value as a command' : 'Write it as an expression', text),
  };
}

/** `masked` is the text with its quoted parts blanked out. A value that ends in a comma may be in a list, so it gets no fix. */
function quoteWhole(text: string, masked: string): Edit[] {
  const comment = masked.search(/\s#/);
  const value = comment < 0 ? text : text.slice(0, comment).trimEnd();
  return value.endsWith(',') ? [] : [{ start: 0, end: value.length, text: quoted(value) }];
}

/** Changes to single quotes, unless a quote or backslash is escaped: then the other escapes may be meant too. */
function keepBackslashes(text: string, masked: string): Edit[] {
  if (/\\["\\]/.test(text) || /[^"]/.test(masked)) return [];
  return [{ start: 0, end: text.length, text: `'${text.slice(1, -1).replaceAll("'", "''")}'` }];
}

/** Quotes each item or value inside brackets that holds an expression. */
function quoteItems(text: string, masked: string): Edit[] {
  let marked = '';
  for (const slot of split(masked.replaceAll('"', 'x'))) {
    if (typeof slot === 'string') continue;
    if (!slot.body) return [];
    marked += masked.slice(marked.length, slot.start) + '\0'.repeat(slot.end - slot.start);
  }
  marked = (marked + masked.slice(marked.length)).replace(/\s#.*/, '').replaceAll(': ', ', ');
  return [...marked.matchAll(/[^\s,[\]{}][^,[\]{}]*/g)]
    .filter(([item]) => item.includes('\0'))
    .map(({ 0: item, index: start }) => {
      const end = start + item.trimEnd().length;
      return { start, end, text: quoted(text.slice(start, end)) };
    });
}

/** In unquoted text, " #" starts a comment. This finds one that reads like the rest of the text. */
export function accidentalComment(source: Source, node: Scalar, kind: 'sentence' | 'code'): Span | undefined {
  if (node.style !== 'plain' || !source.text.startsWith(' #', node.end)) return undefined;
  const start = node.end + 1;
  const comment = source.slice({ start, end: source.lineAt(start).end }).trimEnd();
  const cut = kind === 'code' ? hasOpenQuote(node.text) : continuesSentence(node.text, comment);
  return cut ? { start, end: start + comment.length } : undefined;
}

function hasOpenQuote(code: string): boolean {
  return /["']/.test(code.replace(/\\.|"(?:[^"\\]|\\.)*"|'[^']*'/g, ''));
}

function continuesSentence(sentence: string, comment: string): boolean {
  if (/[.?!。]$/.test(sentence) || startsWithIgnore(comment)) return false;
  return /^#\S|[.?]$|\bshall\b/i.test(comment) || /\b(?:the|an?|of|with|by|to|in|is|and|or)$/i.test(sentence);
}
