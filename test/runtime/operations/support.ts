import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeRecord, START, scanRecords } from '../../../runtime/store/records';
import { Project } from '../../support/project';
import { folder } from '../../support/scratch';

export const APPROVAL = `version: 1
name: release
stages:
  - id: build
    run: trace build; echo built > out.txt; rm -f old.txt; echo said; echo kept > "$PAWL_ARTIFACTS/report"; ln -s report "$PAWL_ARTIFACTS/latest"
    gate:
      - run: test -f out.txt
      - approve: Ship it?
  - id: ship
    run: trace ship; cp out.txt shipped.txt
`;

export const journalOf = (dir) => join(dir, 'journal.jsonl');

/** Spoils the first record that holds the text, and gives its line. */
export function damage(dir, text) {
  const bytes = readFileSync(journalOf(dir));
  const at = bytes.indexOf(text);
  bytes[at] ^= 1;
  writeFileSync(journalOf(dir), bytes);
  return bytes.subarray(0, at).toString().split('\n').length;
}

/** A journal with sound checksums, whose records' events `change` has had. */
export function rewritten(bytes, change) {
  let cursor = START;
  return Buffer.concat(
    scanRecords(bytes, START).records.map(({ events }) => {
      const record = encodeRecord(change(events), cursor);
      cursor = record.cursor;
      return record.bytes;
    }),
  );
}

export function cloneOf(origin, ...flags) {
  const clone = folder();
  clone.git('clone', '-q', ...flags, `file://${origin.dir}`, '.');
  return new Project(clone.dir, origin.out);
}

/** Every file under a folder, with its size. */
export function filesIn(dir) {
  return Object.fromEntries(
    readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [path.slice(dir.length + 1), statSync(path).size]),
  );
}

/** Makes Pawl kill itself just before its nth change to the disk. */
export function killedAtChange(n) {
  const { dir } = folder({
    'kill.cjs': `const fs = require('node:fs');
      let left = ${n};
      for (const name of ['renameSync', 'rmSync', 'fdatasyncSync']) {
        const real = fs[name];
        fs[name] = (...args) => {
          if (--left === 0) process.kill(process.pid, 'SIGKILL');
          return real(...args);
        };
      }`,
  });
  return { NODE_OPTIONS: `--require ${join(dir, 'kill.cjs')}` };
}
