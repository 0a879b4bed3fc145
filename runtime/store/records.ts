// The journal's bytes. A record is one line of JSON that holds the events of one sync:
//   {"sum":"<16 hex>","prev":"<16 hex>","events":[…]}
// `sum` covers the rest of the line, and `prev` is the sum of the record before. The first record, and any whose
// events need more than format 1, also has `format`. This envelope is the same in every format, so that
// a newer one is not taken for damage.
import { hash } from 'node:crypto';

const OPENING = '{"sum":"';
const SUM_LENGTH = 16;
const BODY_START = OPENING.length + SUM_LENGTH + '",'.length;
const NEWLINE = 0x0a;

/** The end of the sound records read so far. */
export interface Cursor {
  offset: number;
  lines: number;
  sum: string;
}

export const START: Cursor = { offset: 0, lines: 0, sum: '0'.repeat(SUM_LENGTH) };

export interface JournalRecord {
  prev: string;
  format?: number;
  events: object[];
  /** Where it ends. */
  cursor: Cursor;
}

export interface Scan {
  records: JournalRecord[];
  /** What follows them: nothing, one unfinished record, or damage that no crash can cause. */
  end: 'clean' | 'torn' | 'corrupt';
}

export function encodeRecord(events: object[], at: Cursor, needs = 1): { bytes: Buffer; cursor: Cursor } {
  const format = at.lines === 0 || needs > 1 ? needs : undefined;
  const body = JSON.stringify({ prev: at.sum, format, events }).slice(1);
  const sum = checksum(body);
  const bytes = Buffer.from(`${OPENING}${sum}",${body}\n`);
  return { bytes, cursor: { offset: at.offset + bytes.length, lines: at.lines + 1, sum } };
}

/** Reads the bytes that follow `from`. */
export function scanRecords(bytes: Buffer, from: Cursor): Scan {
  const records: JournalRecord[] = [];
  let cursor = from;
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start);
    const sum = end < 0 ? undefined : soundSum(bytes.subarray(start, end));
    if (!sum) return { records, end: cursor.lines > 0 && isTorn(bytes.subarray(start)) ? 'torn' : 'corrupt' };
    const record = parse(bytes.toString('utf8', start, end));
    if (record?.prev !== cursor.sum) return { records, end: 'corrupt' };
    start = end + 1;
    cursor = { offset: from.offset + start, lines: cursor.lines + 1, sum };
    records.push({ ...record, cursor });
  }
  // A run appears with its first record whole, so no crash leaves an empty journal.
  return { records, end: cursor.lines > 0 ? 'clean' : 'corrupt' };
}

/** A crash spoils only the one record being written, so the start of a second one means corruption. */
function isTorn(tail: Buffer): boolean {
  if (tail.includes(`\n${OPENING}`)) return false;
  // The damage may have been to the newline itself.
  for (let at = tail.indexOf(OPENING, 1); at > 0; at = tail.indexOf(OPENING, at + 1)) {
    const end = tail.indexOf(NEWLINE, at);
    if (end > 0 && soundSum(tail.subarray(at, end))) return false;
  }
  return true;
}

function soundSum(line: Buffer): string | undefined {
  const sum = checksum(line.subarray(BODY_START));
  return line.toString('latin1', 0, BODY_START) === `${OPENING}${sum}",` ? sum : undefined;
}

function parse(line: string): Omit<JournalRecord, 'cursor'> | undefined {
  try {
    const { prev, format, events } = JSON.parse(line);
    return { prev, format, events: Array.isArray(events) ? events : [] };
  } catch {
    return undefined;
  }
}

function checksum(body: string | Buffer): string {
  return hash('sha256', body).slice(0, SUM_LENGTH);
}
