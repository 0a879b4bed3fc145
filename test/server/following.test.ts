import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { localDisk } from '../../runtime/store/disk';
import { analyse } from '../../server/pipeline';
import { Runs } from '../../server/runs/runs';
import { until } from '../support/pawl';
import { project } from '../support/project';

describe('server: following runs', () => {
  const { read } = localDisk;
  afterEach(() => Object.assign(localDisk, { read }));

  it("reads each of a journal's bytes once, and no old run again", async () => {
    const p = project('stages:\n  - { id: a, run: hold a }\n  - { id: b, run: hold b }');
    p.release('a');
    await p.json(3, 'run', '--id', 'old', '--until', 'a');
    const pipeline = analyse('file:', p.path('pipeline.yaml'), readFileSync);
    const runs = Object.assign(new Runs(() => {}), { trusted: true });
    assert.equal(runs.reading(pipeline).summary.id, 'old');

    const bytes = new Map();
    localDisk.read = (path, offset, limit) => {
      const found = read(path, offset, limit);
      const run = basename(dirname(path));
      // A limit is for the first record alone, by which a run is listed.
      bytes.set(
        run,
        (bytes.get(run) ?? 0) + (limit === undefined && path.endsWith('.jsonl') ? found.length : 0),
      );
      return found;
    };
    const { done } = p.start('run', '--id', 'new');
    await until(() => runs.reading(pipeline).summary.stages[1].status === 'running');
    p.release('b');
    await done;
    const { summary } = await until(
      () => runs.reading(pipeline).summary.status === 'passed' && runs.reading(pipeline),
    );
    assert.deepEqual([...bytes], [['new', statSync(join(summary.dir, 'journal.jsonl')).size]]);
  });
});
