// Needs PostgreSQL, so it is not among the tests of `npm test`.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { example } from '../support/project';

describe('the migration example', () => {
  it('has a database only while it works, and drops the column only once that is approved', async () => {
    const p = example('migration');
    const waiting = await p.json(3, 'run');
    const home = join(tmpdir(), `pawl-migration-${waiting.id}`);
    try {
      assert.deepEqual(
        [existsSync(`${home}/data`), existsSync(`${home}/data/postmaster.pid`)],
        [true, false],
      );
      assert.match(p.read('schema.sql'), /^ +name text[\s\S]*given text/m);
      await p.json(0, 'approve');
      assert.doesNotMatch(p.read('schema.sql'), /^ +name text/m);
      assert.equal(existsSync(home), false);
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  });
});
