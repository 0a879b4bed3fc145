import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { plainProject, project, statuses } from '../support/project';

const side = (id, rest) => `\n  - { id: ${id}, needs: [], ${rest} }`;

/** The stages that are running once the first of them have been reached. */
async function runningAt(p, names, ...args) {
  const owner = p.start('run', ...args);
  for (const name of names) await p.held(name);
  const run = await p.json(0, 'status');
  for (const { id } of run.stages) p.release(id);
  assert.equal((await owner.done).code, 0);
  return run.stages.filter(({ status }) => status === 'running').map(({ id }) => id);
}

describe('stages that need nothing of each other', () => {
  const holding = (...kinds) =>
    `stages:${kinds.map((kind, n) => side(`s${n}`, `workspace: ${kind}, run: hold s${n}`)).join('')}`;

  it('take turns when they write', async () => {
    assert.deepEqual(await runningAt(project(holding('write', 'write', 'read')), ['s0']), ['s0']);
  });

  it('read together, and keep a writer out', async () => {
    assert.deepEqual(await runningAt(project(holding('read', 'write', 'read')), ['s0', 's2']), ['s0', 's2']);
  });

  it('are held back by nothing but --jobs without file checkpoints', async () => {
    const p = plainProject(holding('write', 'write', 'write'));
    assert.deepEqual(await runningAt(p, ['s0', 's1'], '--jobs', '2'), ['s0', 's1']);
  });

  it('finish when one stops, and no new one starts', async () => {
    const p = plainProject(
      `stages:${side('slow', 'run: hold slow')}${side('bad', 'run: exit 1')}\n  - { id: later, needs: slow, run: trace later }`,
    );
    const owner = p.start('run', '--json');
    await until(() => owner.output.stderr.includes('[bad] failed'));
    p.release('slow');
    assert.deepEqual(statuses((await owner.done).json), { slow: 'passed', bad: 'failed', later: 'pending' });
  });

  it('may wait for several people at once, and a decision must say which', async () => {
    const approved = 'workspace: read, gate: [{ approve: true }]';
    const p = project(`stages:${side('a', approved)}${side('b', approved)}${side('c', 'ask: Why?')}`);
    assert.deepEqual(
      (await p.json(3, 'run')).waiting.map(({ stage }) => stage),
      ['a', 'b', 'c'],
    );
    assert.equal((await p.json(2, 'approve')).error.code, 'several-requests');
    await p.json(3, 'approve', '--stage', 'b');
    await p.json(3, 'answer', '-i', 'answer=Because');
    await p.json(0, 'approve');
  });

  it('hand a decision to the live owner', async () => {
    const p = project(
      `stages:${side('slow', 'run: hold slow')}${side('choose', 'ask: Why?')}\n  - { id: next, ask: Sure? }`,
    );
    const owner = p.start('run', '--json');
    await p.held('slow');
    const { waiting } = await p.json(
      0,
      'answer',
      '--stage',
      'choose',
      '-i',
      'answer=Because',
      '--by',
      'reviewer',
    );
    assert.deepEqual(
      waiting.map(({ stage }) => stage),
      ['next'],
    );
    await p.json(0, 'answer', '-i', 'answer=Yes');
    p.release('slow');
    assert.equal((await owner.done).code, 0);
  });
});

describe('a stage that reads', () => {
  it('fails if files change under it', async () => {
    const p = project('stages: [{ id: a, workspace: read, run: touch stray }]');
    assert.match((await p.json(1, 'run')).reason, /Files changed under this stage.*: stray\./);
  });
});

describe('a restore', () => {
  it('never erases the files of another stage that passed', async () => {
    const p = project(`
stages:
  - id: doomed
    retry: { attempts: 2, files: restore, delay: 50ms }
    on-fail: continue
    stages:
      - { id: write, run: touch junk }
      - { id: fail, run: exit 1 }
  - { id: beside, needs: [], run: touch kept }
`);
    await p.json(0, 'run');
    assert.deepEqual([p.has('junk'), p.has('kept')], [false, true]);
  });
});
