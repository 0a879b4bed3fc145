import { TOO_DEEP } from '../files/limits';
import type { Source, Span } from '../files/source';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { outdent } from './indent';
import type { SyntaxFault } from './parse';

const MISALIGNED =
  'This line is not indented like its neighbours. Line it up with the other keys or items of its block.';

const MESSAGES: Record<string, string> = {
  MULTIPLE_DOCS:
    'A second YAML document starts here, but a file holds one pipeline. Remove the "---", or move the rest to another file.',
  OPEN_QUOTE: 'This quote is never closed. Add the closing quote, and indent any further lines of the text.',
  OPEN_BRACKET:
    'This bracket is never closed. Add the closing bracket, and indent any further lines inside it.',
  ODD_SPACE:
    'This has a no-break or wide space, which YAML takes for a letter. Replace each with a plain space, here and below.',
  FENCE:
    'This is the fence of a Markdown code block, and no part of the YAML. Remove it, above and below the pipeline.',
  TAG: 'YAML reads text that starts with "!" as a tag, and pipelines have none. Put the text in quotes.',
};

/** Reports a fault after which the rest of the file cannot be trusted. */
export function reportFault(fault: SyntaxFault, report: Report): void {
  const { source } = report;
  if (fault.code === 'DEPTH') {
    report.add('limit', fault, TOO_DEEP);
    return;
  }
  const key = fault.code.endsWith('_IMPLICIT_KEY') ? swallowedKey(source, fault) : undefined;
  if (key) {
    const name = quote(source.slice(key));
    const fix = 'Line it up with the key that it belongs beside, or put the whole text in quotes.';
    const column = source.slice(source.lineAt(fault.start)).search(/[^ -]/);
    // Below a sentence, "Note: …" may be more of it, so only a word that could be a key is moved.
    const moved = /^[a-z-]+$/.test(source.slice(key)) ? outdent(source, key, column) : undefined;
    report.add(
      'misplaced-key',
      key,
      `${name} is indented under a key that already has a value. ${fix}`,
      moved,
    );
    return;
  }
  const line = source.lineAt(fault.start);
  const at = { start: fault.start, end: Math.min(line.end, Math.max(fault.end, fault.start + 1)) };
  report.add('yaml-syntax', source.slice(at).trim() ? at : line, explain(fault, source.slice(line)));
}

function explain({ code, message }: SyntaxFault, line: string): string {
  if (
    /same column|without - indicator|Unexpected (?:seq-item-ind|scalar)/.test(message) &&
    /^\s*(?:- |[\w-]+:)/.test(line)
  ) {
    return MISALIGNED;
  }
  if (/^Implicit (?:map )?keys/.test(message) && !/:(?:\s|$)/.test(line)) {
    return `${quote(line.trim())} is not a key with a value. Write "key: value", with a space after the colon.`;
  }
  return MESSAGES[code] ?? `This is not valid YAML. ${message.replace(/\p{Cc}+/gu, ' ').slice(0, 200)}.`;
}

/** In `run: make` with `gate:` indented below it, YAML reads "make gate" as one key. */
function swallowedKey(source: Source, fault: SyntaxFault): Span | undefined {
  const first = source.lineAt(fault.start);
  if (!/: +$/.test(source.slice({ start: first.start, end: fault.start }))) return undefined;
  const below = /^\s+([^\n:]+):(?:\s|$)/.exec(source.text.slice(first.end, first.end + 1000));
  if (!below?.[1]) return undefined;
  const start = first.end + below[0].indexOf(below[1]);
  return { start, end: start + below[1].length };
}
