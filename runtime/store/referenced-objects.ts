// The checkpoints that a run may need. They are found in its bytes, not its events, so that a damaged run, a
// newer format and a field that is added later all keep theirs.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const OBJECT_ID = /(?<![0-9a-f])[0-9a-f]{40}(?![0-9a-f])/g;
const NO_RECORDS = /^(attempts|control|bin)$|\.log$/;

export function idsIn(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(OBJECT_ID) ?? [];
}

/** Everything in a run's records that looks like an object's id. */
export function idsNamedBy(folder: string): string[] {
  const ids = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (NO_RECORDS.test(entry.name)) return [];
    if (entry.isDirectory()) return idsNamedBy(path);
    return entry.isFile() || entry.isSymbolicLink() ? idsIn(readFileSync(path)) : [];
  });
  return [...new Set(ids)];
}
