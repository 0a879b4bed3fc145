// Values that YAML misreads for want of quotes. Each spoils only its own line.
import type { Source, Span } from '../source';
import { quote } from '../wording';
import type { SyntaxFault } from './parse';

export interface Unquoted {
  /** From the value's start to the end of its line. */
  value: Span;
  at: Span;
  message: string;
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
  const found = (message: string, start = 0, end = text.length): Unquoted => ({
    value,
    at: { start: value.start + start, end: value.start + end },
    message,
  });

  const first = text.charAt(0);
  if (/^(?:[!@`%,]|\*\S*\s+[^\s#])/.test(text))
    return found(`Unquoted text cannot start with ${quote(first)} in YAML. ${FIX}`);
  if (fault.code === 'BAD_DQ_ESCAPE' && first === '"' && text.endsWith('"')) {
    const message = `${source.text.slice(fault.start, fault.start + 2)} is not an escape that YAML knows. Double the backslash, or use single quotes.`;
    return found(message, fault.start - value.start, fault.start + 2 - value.start);
  }
  const bare = text.replace(QUOTED, (quoted) => '"'.repeat(quoted.length));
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
      return found(message, open, close < 0 ? open + 3 : close + 2);
    }
    return /^\[+ [^\]]* \]+ *[&|;]/.test(bare)
      ? found(`YAML reads a value that starts with "[" as a list. ${FIX}`)
      : undefined;
  }
  const colon = text.replace(/ #.*/, '').search(/:(?:\s|$)/);
  if (colon < 0 || /^[|>]/.test(text)) return undefined;
  return found(`YAML reads the ": " in ${quote(text)} as the end of a key. ${FIX}`, colon, colon + 1);
}
