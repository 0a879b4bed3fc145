import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { project } from '../support/project';

const GATE = [{ require: 'It shall be set.', run: 'test -n "$PLAIN"' }];

describe('env-file', () => {
  it('is read afresh from the checkout, is masked, and is never stored', async () => {
    const p = project(
      JSON.stringify({
        worktree: true,
        'env-file': ['.env', 'local.env'],
        secrets: ['TOKEN'],
        env: { OWN: 'pipeline' },
        hooks: { start: 'trace start $PLAIN' },
        stages: [
          { id: 'ask', gate: [{ approve: 'Go?' }], run: 'trace $TOKEN $PLAIN $OWN $OUTER; echo $TOKEN' },
          { id: 'use', run: 'trace $TOKEN', gate: GATE },
        ],
      }),
      { '.gitignore': '.env' },
    );
    p.env.OUTER = 'shell';
    p.write({
      '.env': Buffer.from('\ufeffTOKEN=hunter-one\r\nPLAIN=first\r\nOWN=file\r\nOUTER=file\r\n', 'utf16le'),
      'local.env': 'PLAIN=hunter-plain',
    });
    const waiting = await p.pawl('run');
    assert.match(waiting.all, /overrides "env-file" for OUTER/);
    p.write({ '.env': 'TOKEN=hunter-two' });
    const run = await p.json(0, 'approve', '-m', 'It is hunter-two');
    assert.deepEqual(p.trace, [
      'start hunter-plain',
      'hunter-one hunter-plain pipeline shell',
      'start hunter-plain',
      'hunter-two',
    ]);
    assert.equal(spawnSync('grep', ['-r', 'hunter', run.dir, run.workspace]).status, 1);
    const objects = ['--git-dir', `${run.dir}/../../files.git`, 'cat-file', '--batch-all-objects', '--batch'];
    assert.doesNotMatch(execFileSync('git', objects).toString(), /hunter/);
    await p.json(0, 'check', 'use');
  });

  it('refuses a run with the place of a flaw, which the doctor names too', async () => {
    const p = project('env-file: [.env, gone.env]\nstages: [{ id: a, run: trace a }]', {
      '.env': 'A=1\noops\n',
    });
    for (const command of ['run', 'doctor']) {
      const { code, all } = await p.pawl(command);
      assert.notEqual(code, 0);
      assert.match(all, /\.env:2: This line.*gone\.env: There is no such file/s);
    }
    assert.deepEqual(p.trace, []);
  });
});

describe('the stop hook', () => {
  it('is told which stage failed, and why', async () => {
    const p = project(
      JSON.stringify({
        hooks: { stop: 'set -u; trace "$PAWL_STATUS|$PAWL_STAGE|$PAWL_MESSAGE"' },
        stages: [{ id: 'each', 'for-each': ['x'], stages: [{ id: 'a', run: 'test -e "$OUT/go"' }] }],
      }),
    );
    const { reason } = await p.json(1, 'run');
    p.out.write({ go: '' });
    await p.json(0, 'resume');
    assert.equal(p.trace.join('\n'), `failed|each[x]/a|${reason}\npassed||`);
  });
});
