import assert from 'node:assert/strict';
import { fakeAgent, prompts } from '../support/agent';
import { example } from '../support/project';
import { folder } from '../support/scratch';

describe('the docs audit example', () => {
  it('commits each module that passed, and reports the one that failed', async () => {
    const p = example('docs-audit');
    const { outputs, branch } = await p.json(0, 'run', '--continue', '--worktree');
    assert.deepEqual(outputs, { failed: ['search'] });
    assert.deepEqual(p.git('log', '--format=%s', `main..${branch}`).split('\n').sort(), [
      'Report on the docs audit',
      'Update the page of billing',
      'Update the page of shipping',
    ]);
    assert.match(p.git('show', `${branch}:docs/AUDIT.md`), /search \| Needs a person/);
    assert.equal(p.git('status', '--porcelain'), '');
    assert.match(
      (await p.pawl('logs', '--stage', 'audit[search]')).stdout,
      /rank in src\/search.js has no comment/,
    );
  });
});

describe('the checkout example', () => {
  it('proves each requirement, and will not take tests that pass already', async () => {
    const p = example('checkout');
    assert.deepEqual((await p.json(0, 'validate')).diagnostics, []);
    const [{ attempts, criteria }] = (await p.json(0, 'run')).stages;
    assert.equal(attempts, 2);
    assert.deepEqual(
      criteria.map(({ id, verdict, failedFirst }) => `${id} ${verdict} ${failedFirst}`),
      ['1.1 passed false', '2.1 passed true', '2.2 passed true'],
    );
    assert.match((await p.json(1, 'run')).reason, /proves nothing/);
  });
});

describe('the release example', () => {
  it('pushes once, though it is killed as the remote takes the tag', async () => {
    const [p, remote] = [example('release'), folder()];
    remote.git('init', '-q', '--bare');
    remote
      .write({ 'hooks/post-receive': '#!/bin/sh\ntrace pushed; hold pushed\n' })
      .executable('hooks/post-receive');
    p.git('remote', 'add', 'origin', remote.dir);
    await p.json(3, 'run', '-i', 'version=1.0.0');
    assert.equal(remote.git('tag'), '');
    await p.killAt('pushed', 'approve');
    const { code, all } = await p.pawl('resume');
    assert.equal(code, 0, all);
    assert.match(all, /probe of publish found its effect/);
    assert.deepEqual([remote.git('tag'), p.trace], ['v1.0.0', ['pushed']]);
  });
});

describe('the backlog example', () => {
  it('ticks an item only once its test passes, and ends when none is left', async () => {
    const write = (code) => [{ run: `echo '${code}' >> src/temperature.js`, kind: 'edit' }];
    const kelvin = (guard) => write(`exports.toKelvin = (c) => { ${guard} return c + 273.15; };`);
    const turns = [
      write('exports.toFahrenheit = (c) => c * 1.8 + 32;'),
      kelvin(''),
      kelvin('if (c < -273.15) throw new RangeError();'),
    ];
    const p = example('backlog');
    p.write({
      'pipeline.yaml': p
        .read('pipeline.yaml')
        .replace('use: gemini', `command: ${JSON.stringify(fakeAgent('coder'))}`),
    });
    p.out.write({ 'coder.json': JSON.stringify({ turns }) });
    const { branch } = await p.json(0, 'run');
    assert.doesNotMatch(p.read('BACKLOG.md'), /\[ \]/);
    assert.equal(p.git('rev-list', '--count', `main..${branch}`), '4');
    assert.deepEqual(
      prompts(p).map(({ text }) => text.match(/toFahrenheit|toKelvin|not accepted/)[0]),
      ['toFahrenheit', 'toKelvin', 'not accepted'],
    );
  });
});
