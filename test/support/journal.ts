// A run's journal, read without the code under test.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The events of its whole records. */
export function journalOf(runDir) {
  const records = readFileSync(join(runDir, 'journal.jsonl'), 'utf8').split('\n').slice(0, -1);
  return records.flatMap((line) => JSON.parse(line).events);
}
