// Values that YAML misreads for want of quotes. Each spoils only its own line.
import { split } from '../expressions/split';
import type { Source, Span } from '../files/source';
import type { Fix } from '../reporting/report';
import { quote } from '../reporting/wording';
import { type Edit, quoted } from './edit';
import { endOfBlock } from './indent';
import type { SyntaxFault } from './parse';

export interface Unquoted {
  /** From the value's start to the end of its line. */
  value: Span;
  at: Span;
  message: string;
  fix: Fix | undefined;
}

const LEAD = /^ *(?:- +)*(?:[\w.-]+: +|(?<=- +))(?:&\S+ +)?/;
const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'(?!')/g;
const FIX = 'Put the whole value in quotes.';

export function findUnquoted(source: Source, fault: SyntaxFault): Unquoted | undefined {
  const line = source.lineAt(fault.start);
  const lead = LEAD.exec(source.slice(line))?.[0];
  if (lead === undefined || fault.start < line.start + lead.length) return undefined;
  const value = { start: line.start + lead.length, end: line.end };
  const text = source.slice(value).trimEnd();
  const bare = text.replace(QUOTED, (inQuotes) => '"'.repeat(inQuotes.length));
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
    edits = quoteWhole(text, bare),
  ): Unquoted => ({
    value,
    at: { start: value.start + start, end: value.start + end },
    message,
    fix: fixOf(edits),
  });

  const first = text.charAt(0);
  if (/^(?:[!@`%,]|\*\S*\s+[^\s#])/.test(text))
    return found(`Unquoted text cannot start with ${quote(first)} in YAML. ${FIX}`);
  if (fault.code === 'BAD_DQ_ESCAPE' && first === '"' && text.endsWith('"')) {
    const message = `${source.text.slice(fault.start, fault.start + 2)} is not an escape that YAML knows. Double the backslash, or use single quotes.`;
    return found(
      message,
      fault.start - value.start,
      fault.start + 2 - value.start,
      keepBackslashes(text, bare),
    );
  }
  if (first === '"' || first === "'") {
    if (!/^"{2,}\s*[^"\s#]/.test(bare)) return undefined;
    return found(
      'YAML ends this value at its closing quote, but more follows. Put the whole value in the other kind of quotes.',
    );
  }
  if (first === '[' || first === '{') {
    const open = bare.indexOf('${{');
    if (open >= 0 && /[\]}]\s*(?:#.*)?$/.test(bare)) {
      const close = bare.indexOf('}}', open);
      const message =
        'Inside [ ] or { }, YAML takes the braces of "${{ }}" for its own. Put the text that holds it in quotes.';
      return found(message, open, close < 0 ? open + 3 : close + 2, quoteItems(text, bare));
    }
    return /^\[+ [^\]]* \]+ *[&|;]/.test(bare)
      ? found(`YAML reads a value that starts with "[" as a list. ${FIX}`)
      : undefined;
  }
  const colon = text.replace(/ #.*/, '').search(/:(?:\s|$)/);
  if (colon < 0 || /^[|>]/.test(text)) return undefined;
  return found(`YAML reads the ": " in ${quote(text)} as the end of a key. ${FIX}`, colon, colon + 1);
}

/** `bare` is the text with all that is in quotes blanked out. A comment stays one, and a last comma may be a list's. */
function quoteWhole(text: string, bare: string): Edit[] {
  const comment = bare.search(/\s#/);
  const value = comment < 0 ? text : text.slice(0, comment).trimEnd();
  return value.endsWith(',') ? [] : [{ start: 0, end: value.length, text: quoted(value) }];
}

/** Someone who has escaped a quote or a backslash may mean the other escapes too. */
function keepBackslashes(text: string, bare: string): Edit[] {
  if (/\\["\\]/.test(text) || /[^"]/.test(bare)) return [];
  return [{ start: 0, end: text.length, text: `'${text.slice(1, -1).replaceAll("'", "''")}'` }];
}

/** Each item or value inside brackets that holds an expression. */
function quoteItems(text: string, bare: string): Edit[] {
  let masked = '';
  for (const slot of split(bare.replaceAll('"', 'x'))) {
    if (typeof slot === 'string') continue;
    if (!slot.body) return [];
    masked += bare.slice(masked.length, slot.start) + '\0'.repeat(slot.end - slot.start);
  }
  masked = (masked + bare.slice(masked.length)).replace(/\s#.*/, '').replaceAll(': ', ', ');
  return [...masked.matchAll(/[^\s,[\]{}][^,[\]{}]*/g)]
    .filter(([item]) => item.includes('\0'))
    .map(({ 0: item, index: start }) => {
      const end = start + item.trimEnd().length;
      return { start, end, text: quoted(text.slice(start, end)) };
    });
}
