import assert from 'node:assert/strict';
import { hasTerminal, KEYS, onTerminal } from '../cli/terminal';
import { withTimeLimit } from '../support/pawl';
import { project } from '../support/project';

const stage = (...lines) => `stages:\n  - id: ship\n${lines.map((line) => `    ${line}\n`).join('')}`;
const once = (...lines) => stage('effect: once', ...lines);
const waitingFor = (run) => run.waiting.map(({ stage, kind }) => `${stage} ${kind}`);
const OUTPUT = 'outputs: { version: number }';

describe('the idempotency key', () => {
  it('is the same after a crash, a retry and a rewind, and new for another stage or run', async () => {
    const p = project(
      `${stage(
        'effect: idempotent',
        'retry: 2',
        'env: { TRY: "${{ attempt }}", WHY: "${{ feedback }}" }',
        'run: trace $PAWL_IDEMPOTENCY_KEY; hold work; [ $TRY = 2 ]',
      )}  - { id: other, run: trace $PAWL_IDEMPOTENCY_KEY }\n`,
    );
    await p.killAt('work', 'run');
    await p.json(0, 'resume');
    await p.pawl('rewind', '--before', 'ship');
    await p.json(0, 'resume');
    await p.json(0, 'run');
    const keys = [...new Set(p.trace)];
    assert.deepEqual(
      p.trace.map((key) => keys.indexOf(key)),
      [0, 0, 0, 1, 0, 0, 1, 2, 2, 3],
    );
    assert.match(keys[0], /^[0-9a-f]{32}$/);
  });

  it('is new when the command changes', async () => {
    const p = project(stage('run: trace $PAWL_IDEMPOTENCY_KEY; false'));
    await p.json(1, 'run');
    p.write({ 'pipeline.yaml': stage('run: trace $PAWL_IDEMPOTENCY_KEY') });
    await p.json(0, 'resume', '--accept-changes');
    assert.equal(new Set(p.trace).size, 2);
  });

  it('is replaced by idempotency-key, for the probe, the work and the checks', async () => {
    const show = 'trace $PAWL_IDEMPOTENCY_KEY';
    const p = project(
      `inputs: { order: string }\n${once('idempotency-key: order-${{ inputs.order }}', `probe: ${show}; exit 10`, `run: ${show}`, `gate: [{ run: ${show} }]`)}`,
    );
    await p.json(0, 'run', '-i', 'order=7');
    assert.deepEqual(p.trace, ['order-7', 'order-7', 'order-7']);
  });
});

describe('work that runs once', () => {
  const ENDINGS = {
    'a crash': ['hold work', (p) => p.killAt('work', 'run')],
    'a cancel': [
      'hold work',
      async (p) => {
        const { child, done } = p.start('run');
        await p.held('work');
        child.kill('SIGTERM');
        assert.equal((await done).code, 130);
      },
    ],
    'a rewind': ['true', (p) => p.json(0, 'run').then(() => p.pawl('rewind', '--before', 'ship'))],
    'a non-zero exit': ['exit 1', (p) => p.json(1, 'run')],
  };
  for (const [name, [rest, end]] of Object.entries(ENDINGS)) {
    it(`is in doubt after ${name}, and inherits no retry`, async () => {
      const p = project(`defaults: { retry: 3 }\n${once(`run: trace work; ${rest}`)}`);
      await end(p);
      assert.deepEqual(waitingFor(await p.json(3, 'resume')), ['ship in-doubt']);
      assert.deepEqual(p.trace, ['work']);
    });
  }

  it('is in doubt after a timeout, and inherits no retry', async () => {
    const p = await withTimeLimit(async (limit) => {
      const p = project(`defaults: { retry: 3 }\n${once('run: trace work; hold work', `timeout: ${limit}`)}`);
      await p.json(1, 'run');
      return p.out.has('work.held') && p;
    });
    assert.deepEqual(waitingFor(await p.json(3, 'resume')), ['ship in-doubt']);
    assert.deepEqual(p.trace, ['work']);
  });

  it('goes on with the outputs and files that it has after resolve --done', async () => {
    const p = project(
      once(OUTPUT, 'run: trace work; touch receipt; hold work', 'gate: [{ run: test -e receipt }]'),
    );
    await p.killAt('work', 'run');
    await p.json(3, 'resume');
    await p.json(2, 'resolve');
    await p.json(2, 'resolve', '--done', '--redo');
    await p.json(2, 'approve');
    assert.match((await p.json(2, 'resolve', '--done')).error.message, /version/);
    const run = await p.json(0, 'resolve', '--done', '-i', 'version=3');
    assert.deepEqual([run.stages[0].outputs, p.trace], [{ version: 3 }, ['work']]);
  });

  it('starts once more, from clean files, for each resolve --redo', async () => {
    const p = project(once('run: echo x >> half; trace $(cat half); hold work; false'));
    await p.killAt('work', 'run');
    await p.json(3, 'resume');
    await p.json(1, 'resolve', '--redo');
    assert.deepEqual(waitingFor(await p.json(3, 'resume')), ['ship in-doubt']);
    assert.deepEqual(p.trace, ['x', 'x']);
  });

  (hasTerminal ? it : it.skip)('is resolved both ways at a terminal', async () => {
    const p = project(once(OUTPUT, 'run: trace work; false'));
    await p.json(1, 'run');
    const resume = async (keys) => {
      const session = onTerminal(p, ['resume'], { env: p.env });
      await session.shows(/Leave it waiting/);
      session.type(keys);
      return session;
    };
    assert.equal(await (await resume(KEYS.down + KEYS.down + KEYS.enter)).exit, 1);
    const session = await resume(KEYS.down + KEYS.enter);
    await session.shows(/version/);
    session.type(`4${KEYS.enter}`);
    assert.equal(await session.exit, 0);
    assert.deepEqual(
      [(await p.json(0, 'status')).stages[0].outputs, p.trace],
      [{ version: 4 }, ['work', 'work']],
    );
  });
});

describe('a probe', () => {
  const probed = () => {
    const p = project(
      once(
        OUTPUT,
        'probe: trace probe $(cat half 2>/dev/null); echo version=9 > $PAWL_OUTPUT; exit $(cat $OUT/verdict)',
        'run: echo x >> half; trace work $(cat half); hold work; echo version=1 >> $PAWL_OUTPUT',
        'gate: [{ run: trace gate }]',
      ),
    );
    return Object.assign(p, { says: (code) => p.out.write({ verdict: String(code) }) });
  };

  for (const [code, exit, outputs, trace] of [
    [0, 0, { version: 9 }, ['probe x', 'gate']],
    [10, 0, { version: 1 }, ['probe x', 'work x', 'gate']],
    [1, 3, {}, ['probe x']],
  ]) {
    it(`that exits ${code} after a crash sees the files before any restore, then: ${trace}`, async () => {
      const p = probed();
      p.says(10);
      await p.killAt('work', 'run');
      p.says(code);
      const run = await p.json(exit, 'resume');
      assert.deepEqual([run.stages[0].outputs, p.trace], [outputs, ['probe', 'work x', ...trace]]);
      if (exit === 3) assert.match(run.waiting[0].message, /probe exited with .*1/);
    });
  }

  it('that finds the effect before the first start skips the work', async () => {
    const p = probed();
    p.says(0);
    assert.deepEqual((await p.json(0, 'run')).stages[0].outputs, { version: 9 });
    assert.deepEqual(p.trace, ['probe', 'gate']);
  });

  it('that cannot tell before the first start lets the work start, with a warning', async () => {
    const { code, all } = await project(once('probe: exit 1', 'run: "true"')).pawl('run');
    assert.equal(code, 0);
    assert.match(all, /has never started, so it starts now/);
  });

  it('that finds the effect but gives no outputs fails the stage, and never starts the work', async () => {
    const p = project(once(OUTPUT, 'probe: "true"', 'run: trace work'));
    assert.match((await p.json(1, 'run')).reason, /did not write the stage's outputs/);
    assert.deepEqual(p.trace, []);
  });
});
