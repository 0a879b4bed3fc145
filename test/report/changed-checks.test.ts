import assert from 'node:assert/strict';
import { hasTerminal, KEYS, onTerminal } from '../cli/terminal';
import { useServer } from '../server/client';
import { project } from '../support/project';
import { junitResults, reportAs, tokensOf } from './support';

const MARKUP = '<img src=x> ``` [a](b) ##[error]';
const WEAKEN = `{ echo '# ${MARKUP}'; printf '# \\033[2J %s\\n' "$TOKEN"; seq 500 | sed 's/^/# /'; } > test/check.sh`;
const PIPELINE = `version: 2
name: demo
secrets: [TOKEN]
stages:
  - id: fix
    run: sh weaken.sh; echo work > app
    gate:
      - { require: The app shall work., run: sh test/check.sh }
`;

describe('a request about changed checks', () => {
  const open = useServer();
  let p = null;
  let waited = null;
  before(async () => {
    p = project(PIPELINE, { 'weaken.sh': WEAKEN, 'test/check.sh': `echo 'no app: ${MARKUP}'; exit 1\n` });
    p.env.TOKEN = 'a-long-secret';
    waited = await p.pawl('run', '--id', 'r');
    assert.equal(waited.code, 3, waited.all);
  });

  it('shows the start of the change and what fails without it, on waiting and in status', async () => {
    for (const { stdout } of [waited, await p.pawl('status')]) {
      assert.match(stdout, /modified +test\/check\.sh.*-echo 'no app.*\+# \\u001b\[2J \*\*\*\n/s);
      assert.match(stdout, /and \d+ more lines\n.*\n.* diff r --stage fix\n/);
      assert.match(stdout, /What fails without that change\n.*Criterion 1: .*│ no app/s);
      assert.doesNotMatch(stdout, /\+# 100\n|\+work|##\[/);
    }
    assert.match((await p.pawl('diff', 'r', '--stage', 'fix')).stdout, /\+# 500\n/);
  });

  it('shows both in every report, as text', async () => {
    const [markdown, html, xml] = await Promise.all(['markdown', 'html', 'junit'].map((f) => reportAs(p, f)));
    for (const report of [markdown, html, xml]) {
      assert.match(report, /-echo .*no app/);
      assert.match(report, /criterion 1 fails/);
      assert.doesNotMatch(report, /a-long-secret|##\[/);
    }
    assert.deepEqual(
      tokensOf(markdown).filter(({ type }) => /html|link/.test(type)),
      [],
    );
    assert.doesNotMatch(html, /<img/);
    assert.equal((await p.json(0, 'report')).requirements[0].standing, 'waiting');
    assert.match(JSON.stringify(junitResults(xml)), /Changed checks in fix/);
  });

  it('gives the editor that change alone to review', async () => {
    const client = await open(p);
    const run = await p.json(0, 'status');
    const { changes } = await client.ask('pawl/review', { run, request: run.waiting[0] });
    assert.deepEqual(changes, [{ path: 'test/check.sh', kind: 'modified' }]);
    assert.match(
      client.row(5),
      /^◆ Waiting for a decision on changed checks.* \| Review \| Approve \| Reject/,
    );
  });

  it('shows both at the prompt', async function () {
    if (!hasTerminal) this.skip();
    const session = onTerminal(p, ['resume'], { rows: 100, env: p.env });
    await session.shows(/-echo 'no app.*What fails without.*Approve the change to the checks/s);
    session.type(KEYS.ctrlC);
    await session.exit;
  });
});
