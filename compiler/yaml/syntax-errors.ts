// Words the parser's errors for people.
import { TOO_DEEP } from '../files/limits';
import type { Source, Span } from '../files/source';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { outdent } from './indent';
import type { ParseError } from './parse';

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

/** Reports an error after which the rest of the file cannot be trusted. */
export function reportSyntaxError(error: ParseError, report: Report): void {
  const { source } = report;
  if (error.code === 'DEPTH') {
    report.add('limit', error, TOO_DEEP);
    return;
  }
  const key = error.code.endsWith('_IMPLICIT_KEY') ? overIndentedKey(source, error) : undefined;
  if (key) {
    const name = quote(source.slice(key));
    const fix = 'Line it up with the key that it belongs beside, or put the whole text in quotes.';
    const column = source.slice(source.lineAt(error.start)).search(/[^ -]/);
    // A line such as "Note: …" may continue the sentence above, so only a word that could be a key gets a fix.
    const moved = /^[a-z-]+$/.test(source.slice(key)) ? outdent(source, key, column) : undefined;
    report.add(
      'misplaced-key',
      key,
      `${name} is indented under a key that already has a value. ${fix}`,
      moved,
    );
    return;
  }
  const line = source.lineAt(error.start);
  const at = { start: error.start, end: Math.min(line.end, Math.max(error.end, error.start + 1)) };
  report.add('yaml-syntax', source.slice(at).trim() ? at : line, explain(error, source.slice(line)));
}

function explain({ code, message }: ParseError, line: string): string {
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
function overIndentedKey(source: Source, error: ParseError): Span | undefined {
  const first = source.lineAt(error.start);
  if (!/: +$/.test(source.slice({ start: first.start, end: error.start }))) return undefined;
  const below = /^\s+([^\n:]+):(?:\s|$)/.exec(source.text.slice(first.end, first.end + 1000));
  if (!below?.[1]) return undefined;
  const start = first.end + below[0].indexOf(below[1]);
  return { start, end: start + below[1].length };
}
