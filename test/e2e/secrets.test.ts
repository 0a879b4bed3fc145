import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { project } from '../support/project';

const TOKEN = 'tok"en-s3cr3t';
const KEY = 'first-s3cr3t-line\nsecond-s3cr3t-line\n';

function withSecrets(pipeline) {
  const p = project(`secrets: [TOKEN, KEY]\n${pipeline}`);
  Object.assign(p.env, { TOKEN, KEY });
  return p;
}

function assertNoLeak(p, ...results) {
  for (const { all } of results) assert.doesNotMatch(all, /s3cr3t/);
  const store = p.path('.git/pawl');
  const files = readdirSync(store, { recursive: true }).map((name) => join(store, name));
  assert.ok(files.some((file) => file.endsWith('journal.jsonl')));
  assert.deepEqual(
    files.filter((file) => statSync(file).isFile() && readFileSync(file).includes('s3cr3t')),
    [],
  );
}

describe('secrets', () => {
  it('never reach a command as a placeholder, where the process lacks one that an output holds', async () => {
    const p = project(`stages:
  - { id: a, secrets: [TOKEN], outputs: { url: string }, run: 'echo "url=x/$TOKEN" > "$PAWL_OUTPUT"' }
  - { id: b, env: { URL: '\${{ stages.a.outputs.url }}' }, run: trace "$URL" }
`);
    p.env.TOKEN = TOKEN;
    await p.json(3, 'run', '--until', 'a');
    p.env.TOKEN = '';
    const { code, all } = await p.pawl('resume');
    assert.deepEqual([code, p.trace], [1, []]);
    assert.match(all, /holds the secret TOKEN, which is not set here/);
    p.env.TOKEN = TOKEN;
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, [`x/${TOKEN}`]);
  });

  it('are masked in progress, logs and feedback, also split across reads or lines', async () => {
    const p = withSecrets(`hooks: { start: echo "hook $TOKEN" }
stages:
  - id: a
    retry: 2
    run: |
      printf 'split %s' "\${TOKEN:0:5}"; sleep 0.1; echo "\${TOKEN:5}" >&2
      echo "$KEY" | sed 's/^/key /'
      cp "$PAWL_FEEDBACK" $OUT/feedback
    gate: [{ run: 'echo "check $TOKEN"; false' }]
`);
    const [run, logs] = [await p.pawl('run'), await p.pawl('logs')];
    assert.equal(run.code, 1);
    for (const { all } of [run, logs])
      assert.match(all, /hook \*{3}\n.*split \*{3}\n.*key \*{3}\n.*check \*{3}\n/s);
    assert.match(p.out.read('feedback'), /check \*{3}/);
    assertNoLeak(p, run, logs, await p.pawl('status', '--json'));
  });

  it('in inputs, outputs and answers reach later work whole, and are never stored', async () => {
    const p = withSecrets(`inputs: { url: string }
stages:
  - id: a
    outputs: { key: string, line: string, map: object }
    run: |
      printf 'key<<END\\n%sEND\\n' "$KEY" >> $PAWL_OUTPUT
      echo "line=$(echo "$KEY" | head -1)" >> $PAWL_OUTPUT
      echo "map={\\"$(echo "$KEY" | head -1)\\":1}" >> $PAWL_OUTPUT
  - { id: b, ask: Which? }
  - id: c
    env:
      ALL: \${{ inputs.url }} \${{ stages.b.outputs.answer }} \${{ stages.a.outputs.line }} \${{ stages.a.outputs.map }} \${{ stages.a.outputs.key }}
    run: printf %s "$ALL" > $OUT/seen
`);
    const results = [
      await p.pawl('run', '-i', `url=x:${TOKEN}`),
      await p.pawl('answer', '-i', `answer=${TOKEN}`, '--json'),
    ];
    assert.deepEqual(
      results.map(({ code }) => code),
      [3, 0],
    );
    assert.equal(
      p.out.read('seen'),
      `x:${TOKEN} ${TOKEN} first-s3cr3t-line {"first-s3cr3t-line":1} ${KEY.trim()}`,
    );
    assertNoLeak(p, ...results);
  });

  it('stay out of the messages about bad outputs, and of comments', async () => {
    const p = withSecrets(`stages:
  - id: a
    retry: 4
    outputs: { n: number }
    run: |
      case $PAWL_ATTEMPT in 1) echo "$TOKEN";; 2) echo "n=$TOKEN";; 3) echo "{\\"n\\": $TOKEN";; 4) echo n=1;; esac > $PAWL_OUTPUT
    gate: [{ approve: true }]
`);
    const results = [await p.pawl('run'), await p.pawl('reject', '-m', `It prints ${TOKEN}`)];
    assert.deepEqual(
      results.map(({ code }) => code),
      [3, 1],
    );
    assertNoLeak(p, ...results);
  });

  it("in a step's result are replayed whole, and never stored", async () => {
    const p = withSecrets(`stages:
  - id: a
    run: |
      got=$(pawl step login -- sh -c 'trace login; echo "$TOKEN"')
      trace "$got"; hold work
`);
    await p.killAt('work', 'run');
    const resumed = await p.pawl('resume');
    assert.deepEqual([resumed.code, p.trace], [0, ['login', TOKEN, TOKEN]]);
    assertNoLeak(p, resumed);
  });

  it('that are missing refuse the run, or stop the stage whose own they are', async () => {
    const p = withSecrets(
      'stages:\n  - { id: a, run: trace a }\n  - { id: b, secrets: OWN, run: trace b }\n',
    );
    p.env.KEY = '';
    assert.match((await p.json(2, 'run')).error.message, /KEY/);
    p.env.KEY = KEY;
    assert.match((await p.json(1, 'run')).reason, /OWN is not set/);
    p.env.OWN = 'given';
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['a', 'b']);
  });
});
