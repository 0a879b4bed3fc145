import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { pawl, startPawl, until } from '../support/pawl';
import { folder } from '../support/scratch';
import { APPROVAL, HELD, HOSTILE, PASSING, project, QUESTION } from './pipelines';

/** Pastes a suggested command into a shell. */
function paste(scratch, output, purpose, edit = (command) => command) {
  const [, command] = output.match(new RegExp(`^To ${purpose}.*:\\n  (.*)$`, 'm'));
  return spawnSync('bash', ['-c', edit(command)], { cwd: scratch.dir, encoding: 'utf8' });
}

async function startHeld(scratch) {
  const started = startPawl(scratch, ['run']);
  await until(() => started.output.stdout.includes('[held] │ 200\n'));
  return started;
}

describe('a run in a pipe', () => {
  it('prints plain lines that name their stage', async () => {
    const { code, stdout } = await pawl(project(PASSING), 'run');
    assert.equal(code, 0);
    assert.match(
      stdout,
      /^Starting run .*\n\[hello\] started\n\[hello\] │ hi\n\[hello\] passed in .*\n\n✓ Run .* passed in /,
    );
  });

  it('keeps standard output for the JSON, which is what status gives', async () => {
    const scratch = project(PASSING);
    const run = await pawl(scratch, 'run', '--json');
    assert.match(run.stderr, /\[hello\] │ hi/);
    assert.deepEqual(run.json, (await pawl(scratch, 'status', '--json')).json);
    assert.deepEqual((await pawl(scratch, 'list', '--json')).json, { runs: [run.json] });
  });

  it('ends a failure with its reason and the command that continues it', async () => {
    const scratch = project(
      'stages:\n  - id: a\n    gate:\n      - require: The fix shall exist.\n        run: cat fix\n',
    );
    const run = await pawl(scratch, 'run');
    assert.equal(run.code, 1);
    const status = await pawl(scratch, 'status');
    assert.equal(status.code, 0);
    assert.match(status.stdout, /✗ The fix shall exist\.\n.*\n +│ cat: fix: /);
    scratch.write({ fix: '' });
    assert.equal(paste(scratch, run.stdout, 'continue').status, 0);
  });

  it('goes on when its reader has gone', async () => {
    const scratch = project(HELD);
    const { child, done } = await startHeld(scratch);
    child.stdout.destroy();
    scratch.write({ '.git/go': '' });
    const { code, stderr } = await done;
    assert.deepEqual([code, stderr], [0, '']);
  });

  it('neither waits for a stalled reader nor hoards output for it', async () => {
    const work = `head -c 30000000 /dev/zero | tr '\\0' x | fold -w 1000`;
    const scratch = project(`stages:\n  - id: loud\n    run: ${work}\n  - id: last\n    run: touch ended\n`);
    const { child, done } = startPawl(scratch, ['run']);
    child.stdout.pause();
    await until(() => scratch.has('ended'));
    child.stdout.resume();
    const { code, stdout } = await done;
    assert.equal(code, 0);
    assert.ok(stdout.length < 10_000_000);
    assert.match(stdout.slice(-1000), /Output is left out here.*\n\[loud\] passed/);
  });

  it('leaves on a second Ctrl-C, and says how to continue', async () => {
    const { child, done } = await startHeld(project(HELD.replace('seq 1', "trap '' TERM; seq 1")));
    await until(() => !child.kill('SIGINT'));
    const { code, stdout } = await done;
    assert.equal(code, 130);
    assert.match(stdout, /To continue:\n.* resume \S+\n$/);
  });

  it('lets no text drive a terminal or a CI runner', async () => {
    const scratch = project(HOSTILE);
    const run = await pawl(scratch, 'run');
    assert.match(run.stdout, /│ one\n.*│ ::error::three\n.*\n.*│ \\u009bfour\n/);
    const others = [['status'], ['status', '--json'], ['logs'], ['list'], ['plan']].map((args) =>
      pawl(scratch, ...args),
    );
    for (const { all } of [run, ...(await Promise.all(others))]) {
      assert.doesNotMatch(all, /(?!\n)\p{Cc}|^\s*::|##vso\[/mu);
    }
  });

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    it(`is cancelled by ${signal}`, async () => {
      const { child, done } = await startHeld(project(HELD));
      child.kill(signal);
      const { code, stdout } = await done;
      assert.equal(code, 130);
      assert.match(stdout, /was cancelled during held\.\n\nTo continue:\n.* resume \S+\n$/);
    });
  }
});

describe('a run that another process owns', () => {
  it('is busy to resume, and stops for cancel', async () => {
    const scratch = project(HELD);
    const { done } = await startHeld(scratch);
    assert.equal((await pawl(scratch, 'resume')).code, 4);
    const cancel = await pawl(scratch, 'cancel', '--json');
    assert.deepEqual([cancel.code, cancel.json.status, (await done).code], [0, 'cancelled', 130]);
  });

  it('is followed by logs -f until it comes to rest', async () => {
    const scratch = project(HELD);
    const run = await startHeld(scratch);
    const logs = startPawl(scratch, ['logs', '-f', '--stage', 'held']);
    await until(() => logs.output.stdout.endsWith('\n200\n'));
    scratch.write({ '.git/go': '' });
    const [{ stdout, stderr }] = await Promise.all([logs.done, run.done]);
    assert.match(stdout, /^── held, attempt 1\n1\n[\d\n]+\n200\nreleased\n$/);
    assert.match(stderr, /passed in/);
    assert.match((await pawl(scratch, 'logs', '--stage', 'hled')).stderr, /Did you mean "held"/);
  });
});

describe('a run that needs a person and has no terminal', () => {
  it('exits 3 with commands that work from where it was started', async () => {
    const outside = folder({ "it's $HOME\n/pipeline.yaml": APPROVAL });
    const run = await pawl(outside, 'run', "it's $HOME\n/pipeline.yaml");
    assert.equal(run.code, 3);
    const rejected = paste(outside, run.stdout, 'reject');
    assert.equal(rejected.status, 3);
    assert.match(rejected.stdout, /│ .*what to change/);
    assert.equal(paste(outside, rejected.stdout, 'approve').status, 0);
  });

  it('takes an answer', async () => {
    const scratch = project(QUESTION);
    const run = await pawl(scratch, 'run');
    assert.equal(paste(scratch, run.stdout, 'answer').status, 2);
    const answered = paste(scratch, run.stdout, 'answer', (command) => command.replace('VALUE', '3'));
    assert.match(answered.stdout, /Outputs\n {2}replicas {2}3\n/);
  });

  it('shows what changed, and only records a decision with --no-resume', async () => {
    const scratch = project(APPROVAL);
    await pawl(scratch, 'run');
    assert.match((await pawl(scratch, 'status')).stdout, /added +notes\.txt/);
    assert.equal((await pawl(scratch, 'approve', '--request', 'stale')).code, 2);
    const approved = await pawl(scratch, 'approve', '--no-resume', '--by', 'reviewer', '--json');
    assert.deepEqual([approved.code, approved.json.status], [0, 'paused']);
    const { code, json } = await pawl(scratch, 'resume', '--json');
    assert.deepEqual([code, json.stages[0].criteria[1].by], [0, 'reviewer']);
  });

  it('needs a choice once its pipeline has changed', async () => {
    const scratch = project(APPROVAL);
    await pawl(scratch, 'run');
    scratch.write({ 'pipeline.yaml': `${APPROVAL}  - id: added\n    run: touch added\n` });
    const refused = await pawl(scratch, 'approve', '-m', "It's fine");
    assert.equal(refused.code, 2);
    assert.equal(paste(scratch, refused.stderr, 'use the new plan').status, 0);
    assert.ok(scratch.has('added'));
    assert.equal((await pawl(scratch, 'status', '--json')).json.stages[0].criteria[1].message, "It's fine");
  });
});
