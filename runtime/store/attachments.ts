// The plan and other large values live in files beside the journal, which holds their hashes.
import { hash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { type Disk, writeSynced } from './disk';

const INLINE_LIMIT = 32 * 1024;

/** In an event, `attached` maps each field that was moved out to its file and that file's SHA-256. */
type Attached = Record<string, { file: string; sha256: string }>;

const FILE = /^(plan|values\/[0-9a-f]{64})\.json$/;

/** Writes an event's large fields to disk, and returns what is left for the journal. */
export function detach(disk: Disk, dir: string, event: object, first: boolean): object {
  if (!first && JSON.stringify(event).length <= INLINE_LIMIT) return event;
  const inline: Record<string, unknown> = {};
  const attached: Attached = {};
  for (const [field, value] of Object.entries(event)) {
    const isPlan = first && field === 'plan';
    const text = JSON.stringify(value) ?? '';
    if (!isPlan && text.length <= INLINE_LIMIT) {
      inline[field] = value;
      continue;
    }
    const sha256 = hash('sha256', text);
    const file = isPlan ? 'plan.json' : `values/${sha256}.json`;
    attached[field] = { file, sha256 };
    write(disk, dir, file, Buffer.from(text));
  }
  return { ...inline, attached };
}

function write(disk: Disk, dir: string, file: string, bytes: Buffer): void {
  const path = join(dir, file);
  disk.makeFolder(dirname(path));
  // An earlier record may name the same value, so its file is never open for writing.
  writeSynced(disk, `${path}.new`, bytes);
  disk.rename(`${path}.new`, path);
  for (const folder of new Set([dirname(path), dir])) disk.syncFolder(folder);
}

/** The whole event again. Throws if one of its files is missing or has changed. */
export function attach(disk: Disk, dir: string, stored: object): object {
  if (!('attached' in stored)) return stored;
  const { attached, ...inline } = stored;
  const fields = Object.entries(attached as Attached).map(([field, { file, sha256 }]) => {
    if (!FILE.test(file)) throw new Error(`it names a file outside the run, ${file}`);
    const bytes = disk.read(join(dir, file), 0);
    if (hash('sha256', bytes) !== sha256) throw new Error(`${file} does not match its checksum`);
    return [field, JSON.parse(bytes.toString())];
  });
  return { ...inline, ...Object.fromEntries(fields) };
}
