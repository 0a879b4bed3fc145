import assert from 'node:assert/strict';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expired } from '../../../runtime/operations/gc/retention';
import { startPawl } from '../../support/pawl';
import { project } from '../../support/project';
import { folder } from '../../support/scratch';
import { damage, filesIn, killedAtChange } from './support';

const pipeline = (runs, stages) =>
  `version: 1\nname: p\ncheckpoint: { keep: { runs: ${runs} } }\nstages:\n${stages}`;
// Enough files for a pack, of which one is large and differs in each run.
const NOISE = `  - id: noise
    run: for i in $(seq 70); do echo $i > f$i; done; head -c 300000 /dev/urandom > big
  - id: end
    run: rm big f?*; test ! -e "$OUT/fail"
`;
const weight = (p) => Object.values(filesIn(p.path('.git/pawl/files.git'))).reduce((sum, size) => sum + size);

describe('pawl gc', () => {
  it('keeps a run that either limit keeps, and any that is unfinished', () => {
    const DAY = 86_400_000;
    const ages = (keep, days, status = 'passed') => {
      const location = { workspace: '/w', pipeline: 'p.yaml' };
      const state = (day) => ({
        dir: '/s/runs/r',
        location,
        plan: { keep },
        rest: { status },
        updated: -day * DAY,
      });
      return expired(
        days.map((day) => ({ id: day, state: state(day) })),
        0,
      ).map(({ id }) => id);
    };
    assert.deepEqual(ages({ runs: 1, ageMs: null }, [1, 2, 3]), [2, 3]);
    assert.deepEqual(ages({ runs: null, ageMs: 2 * DAY }, [1, 3]), [3]);
    assert.deepEqual(ages({ runs: 1, ageMs: 2.5 * DAY }, [1, 2, 3]), [3]);
    assert.deepEqual(ages({ runs: 1, ageMs: DAY }, [2, 3]), [3]);
    assert.deepEqual(
      ages(
        { runs: null, ageMs: null },
        Array.from({ length: 21 }, (_, i) => 40 + i),
      ),
      [60],
    );
    for (const status of ['failed', 'cancelled', 'waiting', 'paused'])
      assert.deepEqual(ages({ runs: 0, ageMs: null }, [99], status), []);
  });

  it('frees the space of old runs, and spares failed and damaged ones, even when it is killed', async () => {
    const p = project(pipeline(0, NOISE));
    const passed = await p.json(0, 'run');
    const damaged = await p.json(0, 'run');
    damage(damaged.dir, '"work-finished","stage":"end"');
    p.out.write({ fail: '' });
    const failed = await p.json(1, 'run');
    const litter = [
      'runs/.dead/x',
      'files.git-abc/x',
      'files.git/objects/pack/tmp_pack_x',
      'files.git/workspaces/gone/index',
    ].map((path) => `.git/pawl/${path}`);
    p.write(Object.fromEntries(litter.map((path) => [path, 'x'])));

    const before = filesIn(p.path('.git/pawl'));
    assert.deepEqual((await p.json(0, 'gc', '--dry-run')).removed, [passed.id]);
    assert.deepEqual(filesIn(p.path('.git/pawl')), before);
    const heavy = weight(p);
    for (const n of [5, 7, 4, 3]) await startPawl(p, ['gc'], killedAtChange(n)).done;
    assert.deepEqual((await p.json(0, 'gc')).kept, [failed.id, damaged.id]);
    assert.ok(heavy - weight(p) > 290_000);
    assert.deepEqual(
      litter.filter((path) => p.has(path)),
      [],
    );

    await p.json(0, 'repair', damaged.id);
    for (const { id } of [failed, damaged]) {
      await p.json(0, 'rewind', id, '--before', 'end', '--restore');
      assert.deepEqual([filesIn(p.dir).big, p.read('f70')], [300_000, '70\n']);
      assert.deepEqual((await p.json(0, 'gc', '--remove', id)).removed, [id]);
    }
    assert.ok(weight(p) < 2000);
  });

  it('leaves a live run and the checkpoints alone', async () => {
    const p = project(pipeline(0, '  - { id: a, run: echo a > a; hold a }\n'));
    const { done } = p.start('run');
    await p.held('a');
    const { kept, notes } = await p.json(0, 'gc');
    assert.match(notes.join(), /using the checkpoints/);
    await p.json(4, 'gc', '--remove', kept[0]);
    p.release('a');
    assert.equal((await done).code, 0);
  });

  it("keeps a parent whose effects a fork needs, and a worktree that holds someone's changes", async () => {
    const p = project(
      pipeline(0, '  - { id: a, run: echo a > a }\n  - { id: pay, effect: once, run: trace pay }\n'),
    );
    p.env.XDG_STATE_HOME = folder().dir;
    const parent = await p.json(3, 'run', '--until', 'a');
    const fork = async (id) => (await p.json(0, 'fork', parent.id, '--to', 'c3', '--id', id)).workspace;
    const [clean, edited] = [await fork('clean'), await fork('edited')];
    await p.json(0, 'resume', parent.id);
    const { removed, notes } = await p.json(0, 'gc');
    assert.deepEqual(removed, []);
    assert.match(notes.join(), /must not repeat/);
    assert.equal((await p.json(2, 'gc', '--remove', parent.id)).error.code, 'needed-by-fork');

    assert.ok(readdirSync(clean).includes('a'));
    writeFileSync(join(edited, 'mine'), 'mine');
    await p.json(0, 'gc', '--remove', 'clean');
    assert.match((await p.json(0, 'gc', '--remove', 'edited')).notes.join(), /Left the worktree/);
    assert.deepEqual([existsSync(clean), existsSync(join(edited, 'mine'))], [false, true]);
    assert.ok(!p.git('worktree', 'list').includes(basename(clean)));
    assert.match(p.git('branch'), /pawl\/clean/);
    assert.deepEqual((await p.json(0, 'gc')).removed, [parent.id]);
  });
});
