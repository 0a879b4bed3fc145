import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { agentProject } from '../support/agent';
import { until } from '../support/pawl';
import { isAlive, project } from '../support/project';
import { folder } from '../support/scratch';

const TOKEN = 'a-s3cr3t-value';

function holding(p, text) {
  const store = p.path('.git/pawl');
  return readdirSync(store, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const file = join(store, name);
    return statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).includes(text);
  });
}

/** A run whose check has written the secret to each file that Pawl gives it. */
async function checking() {
  const p = project(`secrets: [TOKEN]
stages:
  - id: a
    outputs: { t: string }
    run: echo "t=$TOKEN" >> "$PAWL_OUTPUT"
    gate:
      - tests:
          run: |
            trace $(cat "$PAWL_OUTPUT")
            echo "$TOKEN" | tee -a "$PAWL_OUTPUT" "$PAWL_RUN_DIR/control/unclaimed.reply" > "$PAWL_REPORT"
            hold check
            echo '<testsuite><testcase name="t"/></testsuite>' > "$PAWL_REPORT"
`);
  Object.assign(p.env, { TOKEN, XDG_STATE_HOME: folder().dir });
  const run = p.start('run', '--id', 'r');
  const work = await p.held('check');
  assert.equal(holding(p, TOKEN).length, 3);
  return { p, run, work };
}

describe('a secret in the files of running work', () => {
  it('is removed by the watchdog, and the check finds the masked outputs again', async () => {
    const { p, run } = await checking();
    run.child.kill('SIGKILL');
    await until(() => !p.has('.git/pawl/runs/r/processes'));
    assert.deepEqual(holding(p, TOKEN), []);
    p.release('check');
    await p.json(0, 'resume', 'r');
    assert.deepEqual(p.trace, ['t=***', 't=***']);
    assert.deepEqual(holding(p, TOKEN), []);
  });

  for (const command of [['cancel', 'r'], ['fork', 'r', '--to', 'c1'], ['export', 'r', 'r.pawl'], ['gc']]) {
    it(`is removed by ${command[0]}, which lacks it, when the watchdog died too`, async function () {
      if (process.platform !== 'linux') this.skip();
      const { p, run, work } = await checking();
      const { pid } = run.child;
      const watchdog = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')
        .trim()
        .split(' ')
        .find((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('pawl-watchdog'));
      process.kill(Number(watchdog), 'SIGKILL');
      run.child.kill('SIGKILL');
      await run.done;
      delete p.env.TOKEN;
      await p.json(0, ...command);
      assert.deepEqual(holding(p, TOKEN), []);
      assert.ok(!isAlive(work));
      if (command[0] === 'export') assert.ok(!p.read('r.pawl').includes(TOKEN));
    });
  }

  it('is not copied by a fork of the live run', async () => {
    const { p, run } = await checking();
    await p.json(0, 'fork', 'r', '--to', 'c1', '--id', 'f');
    p.release('check');
    assert.equal((await run.done).code, 0);
    assert.deepEqual(holding(p, TOKEN), []);
  });
});

describe('a secret beside the files that Pawl reads', () => {
  const withSecret = (stages) => {
    const p = project(`secrets: [TOKEN]\nstages:\n${stages}`);
    Object.assign(p.env, { TOKEN, XDG_STATE_HOME: folder().dir });
    return p;
  };

  it('is left in no copy of them, by a command that ends, a fork or a kill', async () => {
    const p = withSecret(`  - id: a
    outputs: { t: string }
    run: echo "t=$TOKEN" > "$PAWL_OUTPUT"; sed -i.bak s/t=/t=x/ "$PAWL_OUTPUT"
  - id: b
    run: echo "$TOKEN" > "$PAWL_OUTPUT.tmp"; hold b
`);
    const run = p.start('run', '--id', 'r');
    await p.held('b');
    await p.json(0, 'fork', 'r', '--to', 'c1', '--id', 'f');
    assert.match(holding(p, TOKEN).join(), /^runs.r.attempts.\d+-b.outputs\.tmp$/);
    run.child.kill('SIGKILL');
    await until(() => !p.has('.git/pawl/runs/r/processes'));
    assert.deepEqual(holding(p, TOKEN), []);
  });

  it('is masked at rest if it was written after its command had ended', async () => {
    const p = withSecret(`  - id: a
    run: echo "$PAWL_OUTPUT" > "$OUT/file"
  - id: b
    run: echo "late=$TOKEN" >> "$(cat "$OUT/file")"
`);
    await p.json(0, 'run');
    assert.equal(readFileSync(p.out.read('file').trim(), 'utf8'), 'late=***\n');
  });
});

describe('a secret that is a number', () => {
  for (const PIN of ['918273645', '00918273645']) {
    it(`is sealed wherever it is stored, and comes back as a number: ${PIN}`, async () => {
      const p = project(`secrets: [PIN]
inputs: { given: number }
stages:
  - id: a
    outputs: { pin: number, deep: object }
    run: |
      echo "pin=$PIN" >> "$PAWL_OUTPUT"
      echo "deep={\\"list\\":[$((10#$PIN))]}" >> "$PAWL_OUTPUT"
      pawl state set "[$((10#$PIN))]"
      trace "$(pawl state get | tr -d ' \\n')"
  - { id: ask, ask: Which?, outputs: { said: number } }
  - id: each
    for-each: stages.a.outputs.deep.list
    if: item == inputs.given && stages.ask.outputs.said > 918273644.0
    run: [trace, "\${{ item }}", "\${{ stages.a.outputs.deep }}", "\${{ stages.a.outputs.pin - 600.0 }}"]
outputs:
  pin: { type: number, value: stages.a.outputs.pin }
`);
      p.env.PIN = PIN;
      const results = [
        await p.pawl('run', '-i', `given=${PIN}`),
        await p.pawl('answer', '-i', `said=${PIN}`, '--json'),
      ];
      assert.deepEqual(
        results.map(({ code }) => code),
        [3, 0],
        results[0].all + results[1].all,
      );
      assert.deepEqual(p.trace, ['[918273645]', '918273645 {"list":[918273645]} 918273045']);
      assert.deepEqual(holding(p, '918273645'), []);
      for (const { all } of results) assert.doesNotMatch(all, /918273645/);
      assert.ok(holding(p, '"format":2').length > 0);
    });
  }
});

describe("a number in an agent's outputs", () => {
  it('is sealed, and reaches the next stage', async () => {
    const p = agentProject(
      { coder: { turns: [[{ say: '{ "pin": 918273645 }' }]] } },
      `secrets: [PIN]
stages:
  - { id: a, prompt: Find it., agent: coder, outputs: { pin: number } }
  - { id: b, if: stages.a.outputs.pin > 5.0, run: [trace, "\${{ stages.a.outputs.pin }}"] }
`,
    );
    p.env.PIN = '918273645';
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['918273645']);
    assert.deepEqual(holding(p, '918273645'), []);
  });
});
