// Maps offsets in a scalar's value back to offsets in the file.
import type { Source, Span } from '../files/source';
import type { Scalar } from './tree';

const ESCAPE = /\\(?:x\w{2}|u\w{4}|U\w{8}|.)/sy;

const alignments = new WeakMap<Scalar, Span[]>();

/** Where a part of a scalar's text stands in the file, across quotes, escapes, folds and indents. */
export function locate(source: Source, scalar: Scalar, { start, end }: Span): Span {
  if (scalar.style === 'plain' && scalar.end - scalar.start === scalar.text.length) {
    return start < end
      ? { start: scalar.start + start, end: Math.min(scalar.start + end, scalar.end) }
      : scalar;
  }
  const places = alignments.get(scalar) ?? align(source, scalar);
  alignments.set(scalar, places);
  const [first, last] = [places[start], places[Math.min(end, places.length) - 1]];
  return first && last && first.start < last.end ? { start: first.start, end: last.end } : scalar;
}

/** Folding changes only white space, so the other characters of text and file match one to one. */
function align(source: Source, scalar: Scalar): Span[] {
  const written = writtenCharacters(source, scalar);
  let next = 0;
  return scalar.text.split('').map((character) => {
    const place = written[next] ?? { start: scalar.end, end: scalar.end };
    if (isBlank(character)) return { start: place.start, end: written[next - 1]?.end ?? place.start };
    next++;
    return place;
  });
}

function writtenCharacters(source: Source, { style, start, end }: Scalar): Span[] {
  const { text } = source;
  const places: Span[] = [];
  let at = style === 'block' ? source.lineAt(start).end : start + (style === 'plain' ? 0 : 1);
  while (at < end) {
    let written = text.charAt(at);
    let units = isBlank(written) ? 0 : 1;
    if (style === 'single' && written === "'") written = "''";
    if (style === 'double' && written === '\\') {
      ESCAPE.lastIndex = at;
      written = ESCAPE.exec(text)?.[0] ?? written;
      units = escapedUnits(written);
    }
    for (let unit = 0; unit < units; unit++) places.push({ start: at, end: at + written.length });
    at += written.length;
  }
  return places;
}

function escapedUnits(written: string): number {
  if (written.length <= 2) return /[ntr \t\r\n]/.test(written) ? 0 : 1;
  const code = Number.parseInt(written.slice(2), 16);
  if (code > 0xffff) return 2;
  return isBlank(String.fromCharCode(code)) ? 0 : 1;
}

function isBlank(character: string): boolean {
  return ' \t\r\n'.includes(character);
}
