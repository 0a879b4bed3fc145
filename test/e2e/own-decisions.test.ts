import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { project } from '../support/project';

const REVIEW = '{ id: review, gate: [{ approve: true }] }';

/** Waits for the test, and then tries to approve. It needs no variable. */
const TRY = `out=$1
while [ -d "$out" ] && [ ! -e "$out/go" ]; do sleep 0.02; done
pawl approve r --no-resume --json > "$out/draft"; mv "$out/draft" "$out/reply"`;
const BARE = 'env -i PATH="$PATH" HOME="$HOME" XDG_STATE_HOME="$XDG_STATE_HOME"';

async function reply(p) {
  await p.json(3, 'run', '--id', 'r');
  p.out.write({ go: '' });
  await until(() => p.out.has('reply'), 'the reply');
  return JSON.parse(p.out.read('reply'));
}

const leaving = (stage, more = '') =>
  project(`${more}\nstages: [${JSON.stringify({ id: 'a', ...stage })}, ${REVIEW}]`, {
    'try.sh': TRY,
  });

describe("a decision from a descendant of the run's work", () => {
  const quiet = '> /dev/null 2>&1 &';
  const linux = process.platform === 'linux';
  for (const [trace, stage, possible = true] of [
    ['its session', { run: `${BARE} bash try.sh "$OUT" 37<&- ${quiet}` }],
    ['the variable', { run: `env -u PAWL_RUN_ID setsid -f bash try.sh "$OUT" 37<&- ${quiet}` }, linux],
    [
      "an ancestor's variable",
      { run: `setsid -f bash -c '${BARE} setsid -w bash try.sh "$OUT"; true' 37<&- ${quiet}` },
      linux,
    ],
    ['the open file', { run: `${BARE} setsid -f bash try.sh "$OUT" ${quiet}` }, linux],
    ["a check's session", { gate: [{ run: `${BARE} bash try.sh "$OUT" ${quiet}` }] }],
  ]) {
    (possible ? it : it.skip)(`is refused by ${trace}, once the run is at rest`, async () => {
      const p = leaving(stage);
      assert.equal((await reply(p)).error?.code, 'own-run');
      await p.json(0, 'approve');
    });
  }

  it('is refused from the work of a run inside it', async () => {
    const p = leaving({
      run: 'mkdir "$OUT/copy"; cp inner.yaml "$OUT/copy"; top=$PWD; cd "$OUT/copy"; TOP=$top pawl run inner.yaml',
    });
    p.write({ 'inner.yaml': `stages: [{ id: a, run: 'cd "$TOP"; bash try.sh "$OUT" ${quiet}' }]` });
    assert.equal((await reply(p)).error?.code, 'own-run');
  });

  it('stands for another run that the stage started, even with the same id', async () => {
    const run =
      'mkdir "$OUT/copy"; cp inner.yaml "$OUT/copy"; cd "$OUT/copy"; pawl run inner.yaml --id same || pawl approve same';
    const p = project(`stages: [{ id: a, run: '${run}' }]`, { 'inner.yaml': `stages: [${REVIEW}]` });
    await p.json(0, 'run', '--id', 'same');
  });
});

describe('a decision from a hook', () => {
  const hooked = (prefix) =>
    leaving({ run: 'true' }, `hooks: { waiting: '${prefix} bash try.sh "$OUT" > /dev/null 2>&1 &' }`);

  it("is refused while it has the run's id", async () => {
    assert.equal((await reply(hooked(''))).error?.code, 'own-run');
  });

  it('stands once it has dropped that', async () => {
    assert.equal((await reply(hooked('env -u PAWL_RUN_ID'))).stages[1].criteria[0].verdict, 'passed');
  });
});

describe('where a decision came from', () => {
  it('is in the JSON and the report', async () => {
    const p = project('stages: [{ id: a, gate: [{ approve: First? }, { approve: Second? }] }]');
    await p.json(3, 'run');
    await p.json(3, 'approve', '--by', 'ann');
    p.env.PAWL_FROM_EDITOR = '1';
    const { criteria } = (await p.json(0, 'approve', '--by', 'bo')).stages[0];
    assert.deepEqual(
      criteria.map(({ via }) => via),
      ['script', 'editor'],
    );
    const { decisions } = await p.json(0, 'report');
    assert.deepEqual(
      decisions.map(({ kind, by, via }) => `${kind} ${by} ${via}`),
      ['approve ann script', 'approve bo editor'],
    );
    assert.match((await p.pawl('report', '--format=markdown')).stdout, /approved by bo.*in the editor/);
  });
});
