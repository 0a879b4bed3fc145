import assert from 'node:assert/strict';
import { reportAs } from '../report/support';
import { project } from '../support/project';

const spending = (run) => Object.fromEntries(run.stages.map(({ id, usage }) => [id, usage]));

describe('cost and tokens by stage', () => {
  it('adds up attempts and what is inside a stage, through a rewind, and starts afresh in a fork', async () => {
    const p = project(`stages:
  - id: retried
    retry: 2
    run: pawl usage --cost 0.25 --tokens 1000; test "$PAWL_ATTEMPT" = 2
  - id: each
    for-each: [a, b]
    stages: [{ id: work, run: pawl usage --cost 1 }]
  - { id: free, run: "true" }
`);
    const run = await p.json(0, 'run');
    assert.deepEqual(run.usage, { cost: 2.5, tokens: 2000 });
    assert.deepEqual(spending(run), {
      retried: { cost: 0.5, tokens: 2000 },
      each: { cost: 2 },
      'each[a]': { cost: 1 },
      'each[a]/work': { cost: 1 },
      'each[b]': { cost: 1 },
      'each[b]/work': { cost: 1 },
      free: {},
    });
    assert.match((await p.pawl('status')).stdout, /retried .* \$0\.50, 2,000 tokens\n/);
    assert.match(await reportAs(p, 'markdown'), /`retried` .* \| 0\.50 USD, 2,000 tokens \|/);
    assert.match(await reportAs(p, 'html'), /retried<\/code><\/th><td>0\.50 USD, 2,000 tokens/);
    assert.match(await reportAs(p, 'junit'), /Stage each spent 2\.00 USD\./);

    await p.json(0, 'rewind', '--before', 'each');
    const again = await p.json(0, 'resume');
    assert.deepEqual(
      [again.usage.cost, spending(again).each, spending(again)['each[a]']],
      [4.5, { cost: 4 }, { cost: 2 }],
    );
    const fork = await p.json(0, 'fork', '--before', 'free');
    assert.deepEqual([fork.usage, spending(fork).each], [{}, {}]);
  });

  it('refuses what is no amount, and a call from outside a stage', async () => {
    const p = project('stages: [{ id: a, run: "true" }]');
    const cases = [
      [[], /with --cost, --tokens or both/],
      [['--cost', '$1'], /--cost takes a number of US dollars.* not "\$1"/],
      [['--cost=-1'], /--cost takes/],
      [['--tokens', '1.5'], /--tokens takes a whole number/],
      [['--tokens', ''], /--tokens takes/],
      [['--cost', '1'], /stage/],
    ];
    for (const [args, message] of cases) {
      const { code, stderr } = await p.pawl('usage', ...args);
      assert.equal(code, 2, stderr);
      assert.match(stderr, message);
    }
  });
});
