// The scalars that the quick reader knows: those of one line, and simple blocks.
import { type Lines, REST, UNUSUAL } from './lines';
import { type Scalar, weightOf } from './tree';

const KEY = /\w[\w./-]{0,200}(?=:(?:[ \r\n]|$))/y;
const IN_BRACKETS = /[^,[\]{}\r\n]*/y;
const SINGLE = /'[^'\r\n]*'/y;
const DOUBLE = /"(?:[^"\\\r\n]|\\["\\nt]){0,2000}"/y;
const HEADER = /[|>]-?(?=\r?\n)/y;
/** What cannot start a plain scalar, and what would make it a key or end it early. */
const NOT_PLAIN = /^(?:[?:,[\]{}#&*!|>'"%@`]|-?(?: |$))|:(?: |$)| #/;

export function scalarOf(text: string, style: Scalar['style'], start: number, end: number): Scalar {
  return { kind: 'scalar', text, style, start, end, weight: weightOf(text), height: 0 };
}

/** Takes a key with its colon, if one is here. */
export function readKey(lines: Lines): Scalar | undefined {
  const start = lines.at;
  const text = lines.take(KEY);
  return text === undefined ? undefined : scalarOf(text, 'plain', start, lines.at++);
}

export function readScalar(lines: Lines, inBrackets: boolean): Scalar {
  const start = lines.at;
  const first = lines.text[start];
  if (first === '"' || first === "'") {
    const written = lines.take(first === '"' ? DOUBLE : SINGLE);
    if (written === undefined) throw UNUSUAL;
    return first === '"'
      ? scalarOf(JSON.parse(written), 'double', start, lines.at)
      : scalarOf(written.slice(1, -1), 'single', start, lines.at);
  }
  const rest = lines.take(inBrackets ? IN_BRACKETS : REST) ?? '';
  const comment = inBrackets ? -1 : rest.indexOf(' #');
  const text = (comment < 0 ? rest : rest.slice(0, comment)).trimEnd();
  if (NOT_PLAIN.test(text)) throw UNUSUAL;
  lines.at = start + text.length;
  return scalarOf(text, 'plain', start, lines.at);
}

/** Reads from a `|` or `>` to the next content. `outer` is the column of its key or dash. */
export function readBlock(lines: Lines, outer: number): Scalar {
  const start = lines.at;
  const header = lines.take(HEADER);
  if (header === undefined) throw UNUSUAL;
  lines.skipEnding();
  const body = lines.at;
  const rows = readRows(lines, outer);
  const folded = header.startsWith('>');
  if (folded && rows.some((row) => row === '' || row.startsWith(' '))) throw UNUSUAL;
  const end = body + lines.text.slice(body, lines.at).trimEnd().length;
  lines.layout.longValues.push({ start, end: end - 1 });
  lines.reach = end;
  lines.advance();
  return scalarOf(rows.join(folded ? ' ' : '\n') + (header.endsWith('-') ? '' : '\n'), 'block', start, end);
}

/** A block's lines without their indent, and without the empty ones that follow. */
function readRows(lines: Lines, outer: number): string[] {
  const rows: string[] = [];
  let indent: number | undefined;
  for (let more = true; more; ) {
    const start = lines.at;
    const spaces = lines.skipSpaces();
    const rest = lines.take(REST);
    indent ??= spaces;
    if (!rest && (rows.length === 0 || spaces > indent)) throw UNUSUAL;
    if (indent <= outer) throw UNUSUAL;
    if (rest && spaces < indent) {
      lines.at = start;
      break;
    }
    rows.push(rest ? lines.text.slice(start + indent, lines.at) : '');
    more = lines.skipEnding();
  }
  while (rows.at(-1) === '') rows.pop();
  return rows;
}
