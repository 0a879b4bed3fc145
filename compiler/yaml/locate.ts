// Maps offsets in a scalar's value back to offsets in the file.
import type { Source, Span } from '../files/source';
import type { Scalar } from './tree';

const ESCAPE = /\\(?:x\w{2}|u\w{4}|U\w{8}|.)/sy;

/** A span for each character, as two lists, since an object for each would take ten times the memory. */
interface Places {
  starts: Uint32Array;
  ends: Uint32Array;
}

const alignments = new WeakMap<Scalar, Places>();

/** Where a part of a scalar's text stands in the file, across quotes, escapes, folds and indents. */
export function locate(source: Source, scalar: Scalar, { start, end }: Span): Span {
  if (scalar.style === 'plain' && scalar.end - scalar.start === scalar.text.length) {
    return start < end
      ? { start: scalar.start + start, end: Math.min(scalar.start + end, scalar.end) }
      : scalar;
  }
  const places = alignments.get(scalar) ?? align(source, scalar);
  alignments.set(scalar, places);
  const [first, last] = [places.starts[start], places.ends[Math.min(end, places.ends.length) - 1]];
  return first !== undefined && last !== undefined && first < last ? { start: first, end: last } : scalar;
}

function placesFor(count: number): Places {
  return { starts: new Uint32Array(count), ends: new Uint32Array(count) };
}

/** Folding changes only white space, so the other characters of text and file match one to one. */
function align(source: Source, scalar: Scalar): Places {
  const [written, places] = [writtenCharacters(source, scalar), placesFor(scalar.text.length)];
  for (let at = 0, next = 0; at < scalar.text.length; at++) {
    const start = written.starts[next] ?? scalar.end;
    places.starts[at] = start;
    places.ends[at] = isBlank(scalar.text.charAt(at))
      ? (written.ends[next - 1] ?? start)
      : (written.ends[next++] ?? scalar.end);
  }
  return places;
}

function writtenCharacters(source: Source, { style, start, end }: Scalar): Places {
  const { text } = source;
  const { starts, ends } = placesFor(end - start);
  let count = 0;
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
    for (let unit = 0; unit < units; unit++) {
      starts[count] = at;
      ends[count++] = at + written.length;
    }
    at += written.length;
  }
  return { starts: starts.subarray(0, count), ends: ends.subarray(0, count) };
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
