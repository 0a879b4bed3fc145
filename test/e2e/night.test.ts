// One whole night, as its user meets it: the status in the morning, a redo, and the pull request.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { guarded } from '../support/guard';
import { until } from '../support/pawl';

const MODULES = Array.from({ length: 40 }, (_, index) => `m${String(index + 1).padStart(2, '0')}`);
const HARD = ['m07', 'm19', 'm33'];
const LIMITED = ['m21', 'm22', 'm23', 'm24'];
const NOTE = 'Keep the rounding as it is';

// From m21 on it is at its limit, until the test lifts that. It gets three modules wrong, until it has the note.
const AGENT = `task=$(cat); sum=4
if [ -e "$OUT/limit" ] && [ "\${MODULE#m}" -gt 20 ]; then echo 'Rate limit reached. Try again in 1h.' >&2; exit 75; fi
trace "port $MODULE"
case $MODULE in ${HARD.join('|')}) case $task in *'${NOTE}'*) ;; *) sum=$((4 + PAWL_ATTEMPT)) ;; esac ;; esac
echo "api=2 sum=$sum" > "src/$MODULE"
echo "Ported $MODULE to the new API."`;

const FILES = {
  ...Object.fromEntries(MODULES.map((name) => [`src/${name}`, 'api=1 sum=4\n'])),
  'README.md': 'A project.\n',
  // The flaky test fails once, on the first check of the work on m12.
  'test/helper': `adds() { . src/$1; [ $sum = 4 ]; }
ticks() { . src/m12; [ "$MODULE $api" != 'm12 2' ] || ! mkdir "$OUT/flaked" 2>/dev/null; }\n`,
  'test/a.test.sh': [
    ...HARD.map((name) => `${name} adds up: adds ${name}`),
    'the clock ticks: ticks',
    'leap years: false\n',
  ].join('\n'),
};

function night() {
  const port = {
    id: 'port',
    'for-each': MODULES,
    parallel: 4,
    workspace: 'isolated',
    'on-fail': 'continue',
    retry: 2,
    env: { MODULE: '${{ item }}' },
    prompt: 'Port ${{ item }} to the new API.',
    gate: [{ require: 'The tests shall pass.', tests: { run: 'suite', baseline: true }, retry: 2 }],
  };
  const top = {
    name: 'new-api',
    description: 'Move every module to the new API, so that the old one can go.',
    worktree: true,
    checkpoint: { files: 'commit' },
    agents: { coder: { protocol: 'stdin', command: ['sh', '-c', AGENT] } },
  };
  return guarded([port], top, FILES);
}

/** All of the user's own that git can see. */
function checkout(p) {
  return [
    'symbolic-ref HEAD',
    'rev-parse HEAD',
    'status --porcelain',
    'diff',
    'diff --cached',
    'stash list',
  ].map((command) => p.git(...command.split(' ')));
}

async function statusOnOneScreen(p) {
  const { stdout } = await p.pawl('status');
  const rows = stdout.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 120)), 0);
  assert.ok(rows <= 50, `It takes ${rows} rows:\n${stdout}`);
  return stdout;
}

function ported(p) {
  return p.trace.flatMap((line) => /^port (.*)/.exec(line)?.[1] ?? []);
}

function assertOnce(text, ...parts) {
  for (const part of parts) assert.equal(text.split(part).length - 1, 1, `${part} in:\n${text}`);
}

/** Runs until every worker waits out the limit, and kills the run there. */
async function runUntilKilled(p) {
  const { child, done, output } = p.start('run', '--continue');
  try {
    // Each wait is short enough for a busy machine.
    for (const name of MODULES.slice(0, 20)) await until(() => ported(p).includes(name), name);
    await until(() => LIMITED.every((name) => output.stdout.includes(`[port[${name}]] waiting out`)));
    // Cron comes round again, and must not start the same night twice.
    const again = await p.pawl('run', '--continue');
    assert.match(again.stderr, /Another process is driving run/);
  } finally {
    child.kill('SIGKILL');
  }
  assertOnce((await done).all, '(already-failing)');
}

describe('a night', () => {
  it('ports 40 modules through a limit, a kill and three failures, and ends in a pull request', async function () {
    this.timeout(600_000);
    const p = night();
    p.out.write({ limit: '', 'later.cjs': 'const now = Date.now; Date.now = () => now() + 2 * 3_600_000;' });
    const start = p.git('rev-parse', 'HEAD');
    p.write({ 'README.md': 'Half a thought.\n' });

    await runUntilKilled(p);
    const killed = await statusOnOneScreen(p);
    for (const name of LIMITED)
      assert.match(killed, new RegExp(`port\\[${name}\\] +interrupted.*\n +waiting out`));
    assert.match(killed, /✗ port\[m19\]/);

    // The user works on, and two hours later the limit has passed.
    p.commit('Mine').write({ 'notes.txt': 'Staged.\n', 'src/m01': 'Unsaved.\n' }).git('add', 'notes.txt');
    const mine = checkout(p);
    rmSync(p.out.path('limit'));
    p.env.NODE_OPTIONS = `-r "${p.out.path('later.cjs')}"`;
    const { id, branch, stages } = await p.json(0, 'run', '--continue');
    assert.deepEqual(ported(p).sort(), [...MODULES, ...HARD].sort());
    for (const name of LIMITED) assert.equal(stages.find((each) => each.id === `port[${name}]`).attempts, 1);

    const morning = await statusOnOneScreen(p);
    assert.match(morning, /37 passed, 3 failed/);
    for (const name of HARD)
      assert.match(morning, new RegExp(`✗ port\\[${name}\\] +failed.*\n.*\n.*failed: "${name} adds up"`));
    assertOnce(morning, '"leap years"', '"the clock ticks"', 'with 2 cautions', `resume ${id} --failed`);
    assert.match(morning, /port\[m12\].*\(flaky\).*"the clock ticks"/);
    assert.match(morning, /and 34 more.*\(already-failing\).*"leap years"/);
    const early = (await p.pawl('report', '--format', 'pr')).stdout;
    assert.match(early, /^> \[!WARNING\]\n> This is not complete: 3 stages failed/);

    const before = ported(p).length;
    const run = await p.json(0, 'resume', '--failed', '-m', NOTE);
    assert.deepEqual(ported(p).slice(before).sort(), HARD);
    assert.match(await statusOnOneScreen(p), new RegExp(`40 passed\n.*${NOTE}.*git merge ${branch}\n`, 's'));

    // One branch, with a commit for each module and nothing of the user's.
    assert.deepEqual(p.git('branch', '--format=%(refname:short)').split('\n'), ['main', branch]);
    assert.deepEqual(
      p.git('log', '--format=%s', `${start}..${branch}`).split('\n').sort(),
      MODULES.map((name) => `port[${name}]`),
    );
    assert.deepEqual(
      p.git('diff', '--name-only', start, branch).split('\n'),
      MODULES.map((name) => `src/${name}`),
    );
    assert.equal(p.git('grep', '-l', '^api=2 sum=4$', branch).split('\n').length, 40);
    // The worktree lacks nothing but a commit of the edit that the user had made before the run.
    assert.equal(p.git('-C', run.workspace, 'status', '--porcelain'), ' M README.md');
    assert.equal(p.git('worktree', 'list').split('\n').length, 2);
    assert.deepEqual([checkout(p), p.read('notes.txt')], [mine, 'Staged.\n']);

    const { stdout: description } = await p.pawl('report', '--format', 'pr');
    const unfolded = description.replace(/<details>(<summary>.*?<\/summary>).*?<\/details>/gs, '$1');
    assert.ok(unfolded.split('\n').length <= 30, unfolded);
    assert.match(unfolded, /^Move every module to the new API/);
    assertOnce(
      unfolded,
      'Port each of these to the new API (all 40)',
      '40 files changed, +40 −40',
      '- `port`: 1 test still fails, and did not pass before the work either: "leap years".',
      '- `port[m12]`: A check is flaky.',
      '"the clock ticks"',
      `\`port\` for \`m07\`, \`m19\`, \`m33\`: `,
      NOTE,
      '`suite` passed for all 40.',
    );
    assert.doesNotMatch(description, /WARNING|Not done|adds up|limit|pawl-test-/);
  });
});
