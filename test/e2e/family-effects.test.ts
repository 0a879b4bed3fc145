import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { Project, project } from '../support/project';
import { folder } from '../support/scratch';

/** A run `r` that is paused before `pay`, and its fork `f`. */
async function family(pay) {
  const p = project(`stages:
  - { id: a, run: "true" }
  - { id: b, run: 'if [ -e "$OUT/slow-$PAWL_RUN_ID" ]; then hold b; fi' }
  - { id: pay, ${pay} }
`);
  p.env.XDG_STATE_HOME = folder().dir;
  await p.json(3, 'run', '--id', 'r', '--until', 'a');
  await p.json(0, 'fork', 'r', '--before', 'a', '--id', 'f');
  return p;
}

function assertAsks({ waiting }, about) {
  assert.equal(waiting[0].kind, 'in-doubt');
  assert.match(waiting[0].message, about);
}

const KINDS = {
  stage: 'effect: once, run: trace paid',
  step: `run: 'pawl step pay --once -- sh -c "trace paid" "$PAWL_ARTIFACTS"'`,
};

describe('a once effect in a family of runs', () => {
  for (const [kind, pay] of Object.entries(KINDS)) {
    it(`is put to a person by the parent and a cousin, also after gc: a ${kind}`, async () => {
      const p = await family(pay);
      await p.json(0, 'fork', 'r', '--before', 'a', '--id', 'g');
      await p.json(0, 'fork', 'g', '--to', 'c1', '--id', 'cousin');
      await p.json(0, 'resume', 'f');
      assertAsks(await p.json(3, 'resume', 'cousin'), /run f has started it/);
      for (const id of ['cousin', 'f']) await p.json(0, 'gc', '--remove', id);
      assertAsks(await p.json(3, 'resume', 'r'), /has started it/);
      assert.deepEqual(p.trace, ['paid']);
      await p.json(0, 'resolve', 'r', '--redo');
      assert.deepEqual(p.trace, ['paid', 'paid']);
      for (const id of ['g', 'r']) await p.json(0, 'gc', '--remove', id);
      assert.deepEqual(readdirSync(p.path('.git/pawl/effects')), []);
    });

    it(`is said to come without its files once the run that did it has gone: a ${kind}`, async () => {
      const p = await family(pay);
      await p.json(0, 'resume', 'f');
      await p.json(0, 'gc', '--remove', 'f');
      await p.json(3, 'resume', 'r');
      assert.match((await p.pawl('resolve', 'r', '--done')).all, /Run f did .* no record of any files/);
    });

    it(`is seen by a run that was already under way: a ${kind}`, async () => {
      const p = await family(pay);
      p.out.write({ 'slow-r': '' });
      const parent = p.json(3, 'resume', 'r');
      await p.held('b');
      await p.json(0, 'resume', 'f');
      p.release('b');
      assertAsks(await parent, /run f has started it/);
      assert.deepEqual(p.trace, ['paid']);
    });
  }

  const PROBED = `effect: once, run: 'hold pay; trace paid', probe: 'test -e "$OUT/trace" || exit 10'`;

  it('is not left to a probe while another run is doing it', async () => {
    const p = await family(PROBED);
    const fork = p.json(0, 'resume', 'f');
    await p.held('pay');
    assertAsks(await p.json(3, 'resume', 'r'), /may not have finished/);
    p.release('pay');
    await fork;
    assert.deepEqual(p.trace, ['paid']);
  });

  it('is left to a probe once the other run has stopped', async () => {
    const p = await family(PROBED);
    const fork = p.start('resume', 'f');
    await p.held('pay');
    await p.json(0, 'cancel', 'f');
    await fork.done;
    p.release('pay');
    await p.json(0, 'resume', 'r');
    assert.deepEqual(p.trace, ['paid']);
  });

  it("is known from a fork's journal alone, and travels with the parent's bundle", async () => {
    const p = await family(KINDS.stage);
    await p.json(0, 'resume', 'f');
    rmSync(p.path('.git/pawl/effects'), { recursive: true });
    await p.json(0, 'export', 'r', p.out.path('r.pawl'));
    const clone = new Project(folder().dir, p.out);
    clone.git('clone', '-q', p.dir, '.');
    await clone.json(0, 'load', p.out.path('r.pawl'));
    assertAsks(await clone.json(3, 'resume', 'r'), /run f has started it/);
  });
});
