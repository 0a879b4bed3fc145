// Files that a run has not recorded yet, or has recorded as a failed attempt's.
import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { project } from '../support/project';

describe("a person's edit", () => {
  const CHECK = "gate: [{ require: It shall work., run: 'true' }]";

  it('outlasts an answer, though it was made before the run came to rest', async () => {
    const p = project(`
stages:
  - { id: a, ask: Go on, ${CHECK} }
  - { id: slow, needs: [], workspace: isolated, run: hold slow }`);
    const { done } = p.start('run');
    await p.held('slow');
    await until(async () => (await p.json(0, 'status')).waiting.length > 0, 'the request');
    p.write({ notes: 'mine' }).release('slow');
    assert.equal((await done).code, 3);
    await p.json(0, 'answer', '-i', 'answer=yes');
    assert.equal(p.read('notes'), 'mine');
  });

  it('is still kept after the resume that kept it was killed', async () => {
    const p = project(`
hooks: { start: 'test ! -e notes || hold hook' }
stages: [{ id: a, run: touch half; hold work }]`);
    await p.killAt('work', 'run');
    await p.write({ notes: 'mine' }).killAt('hook', 'resume', '--keep-files');
    await p.json(0, 'resume');
    assert.equal(p.read('notes'), 'mine');
  });

  it('is undone by --restore, also where a probe then finds the effect', async () => {
    const p = project(
      'stages: [{ id: a, effect: once, probe: test -e sent || exit 10, run: echo 1 > sent; trace sent; hold work }]',
      { mine: 'old' },
    );
    await p.killAt('work', 'run');
    await p.write({ mine: 'new' }).json(0, 'resume', '--restore');
    assert.deepEqual([p.read('mine'), p.read('sent'), p.trace], ['old', '1\n', ['sent']]);
  });
});

describe('once work that fails after its effect', () => {
  const PAY = `effect: once, probe: test -e "$OUT/trace" || exit 10, run: trace pay; echo 42 > receipt; exit 1`;

  it('has its files back when the probe finds it, after its group restored', async () => {
    const p = project(
      `stages: [{ id: g, retry: { attempts: 2, files: restore }, stages: [{ id: a, ${PAY} }] }]`,
    );
    await p.json(0, 'run');
    assert.deepEqual([p.read('receipt'), p.trace], ['42\n', ['pay']]);
  });

  it('has them merged when it was isolated', async () => {
    const p = project(`stages: [{ id: a, workspace: isolated, ${PAY} }]`);
    await p.json(1, 'run');
    await p.json(0, 'resume');
    assert.deepEqual([p.read('receipt'), p.trace], ['42\n', ['pay']]);
  });
});
