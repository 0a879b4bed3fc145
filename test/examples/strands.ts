// Needs Node 22 and the example's own dependencies, so it is not among the tests of `npm test`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fromConda } from '../support/conda';
import { example } from '../support/project';
import { ANSWER, files, killAtEach, loop, pauses } from './loops';

const BOUNDARIES = [
  ...[1, 2, 3].flatMap((n) => [`model ${n}`, `after-model ${n}`, `tool ${n}.1`, `after-tools ${n}`]),
  'model 4',
];
const STEPS = BOUNDARIES.filter((name) => !name.startsWith('after-'));

describe('the Strands example', () => {
  let installed = '';

  before(() => {
    process.env.PATH = `${join(fromConda('node-22'), 'bin')}${delimiter}${process.env.PATH}`;
    const p = example('strands');
    const args = [
      'ci',
      '--ignore-scripts',
      '--prefer-offline',
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
    ];
    execFileSync('npm', args, { cwd: p.dir, stdio: ['ignore', 2, 2] });
    installed = p.path('node_modules');
  });

  async function agent(holdAt = []) {
    const copy = await loop('strands', holdAt);
    for (const name of readdirSync(installed))
      symlinkSync(join(installed, name), copy.p.path('node_modules', name));
    return copy;
  }

  it('repeats no tool and no model call, though it is killed at each boundary', async () => {
    const { p: undisturbed } = await agent();
    await undisturbed.json(3, 'run');
    await undisturbed.json(0, ...ANSWER);
    assert.match(undisturbed.read('reply.txt'), /^You wrote: Order A-1042.*\n.*offer: Juniper\n\n$/);

    const { p, calls, run } = await agent(BOUNDARIES);
    const { usage } = await killAtEach(p, run, BOUNDARIES, 'after-model 1');
    assert.deepEqual([p.trace, calls, usage.tokens], [STEPS, [1, 2, 3, 4], 400]);
    assert.equal(files(p), files(undisturbed));
  });

  it('pauses after each turn that uses tools, and before those tools', async () => {
    assert.deepEqual(await pauses(await agent()), [
      'paused after 1 calls and 0 tools',
      'waiting after 1 calls and 0 tools',
      'paused after 1 calls and 1 tools',
      'paused after 2 calls and 1 tools',
      'paused after 2 calls and 2 tools',
      'paused after 3 calls and 2 tools',
      'paused after 3 calls and 3 tools',
      'passed after 4 calls and 3 tools',
    ]);
  });

  it('would call the model twice for such a turn without its step, even with no kill', async () => {
    const { p, calls, run } = await agent();
    p.write({ 'durable.mjs': p.read('durable.mjs').replace(/.*addMiddleware\(InvokeModelStage.*/, '') });
    p.write({
      'agent.mjs': p.read('agent.mjs').replace(/ask\(.*, question\)/, "'A new lid'"),
    });
    await p.json(0, ...run);
    assert.deepEqual(calls, [1, 1, 2, 2, 3, 3, 4]);
  });
});
