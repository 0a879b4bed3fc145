import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { locateStore } from '../../runtime/store/find-store';
import { hasTerminal, onTerminal } from '../cli/terminal';
import { greeter, MENDED, PIPELINE } from '../support/chat';
import { CLI } from '../support/pawl';
import { plainProject, project } from '../support/project';
import { folder } from '../support/scratch';

/** Starts the hook away from the project, and holds it to one line of JSON and exit code 0. */
function start(p, input, args = []) {
  const child = spawn(process.execPath, [CLI, 'check', '--hook', ...args], {
    cwd: p.out.dir,
    env: { ...process.env, ...p.env },
  });
  child.stdin.on('error', () => {}).end(typeof input === 'string' ? input : JSON.stringify(input));
  const answer = async () => {
    const [out, err, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    assert.deepEqual([code, err], [0, '']);
    assert.match(out, /^\{.*\}\n$/);
    return JSON.parse(out);
  };
  return { child, answer };
}

function chat(p, { args = [], id = 'one' } = {}) {
  const input = (hook_event_name, more) => ({ cwd: p.dir, session_id: id, hook_event_name, ...more });
  return {
    input,
    prompt: () => start(p, input('UserPromptSubmit')).answer(),
    stop: (more) => start(p, input('Stop', more), args).answer(),
  };
}

function refused({ decision, reason }, pattern) {
  assert.equal(decision, 'block');
  assert.match(reason, pattern);
}

function shown(answer, pattern) {
  assert.deepEqual(Object.keys(answer), ['systemMessage']);
  assert.match(answer.systemMessage, pattern);
}

const WEAKENED = { 'test.sh': 'true\n' };
const UNDO = /test\.sh[\s\S]*Undo your own change/;
const MOVED = /accepted commit moved.*: test\.sh\. .*git diff \w+ \w+/;

describe('check --hook', () => {
  it('refuses a failing gate and a weakened test, moves no file, and lets mended code stop', async () => {
    const p = greeter();
    const c = chat(p);
    assert.deepEqual(await c.prompt(), {});
    assert.deepEqual(p.trace, []);
    p.write({ 'greet.sh': 'echo Hi\n' });
    const first = await c.stop();
    refused(first, /greet: The greeting shall name the person[\s\S]*Ada is not named/);
    assert.doesNotMatch(first.reason, /changed no file/);
    p.write(WEAKENED);
    refused(await c.stop({ stop_hook_active: true }), UNDO);
    assert.deepEqual([p.read('test.sh'), p.git('status', '--short')], ['true\n', ' M greet.sh\n M test.sh']);
    p.git('restore', 'test.sh');
    p.write({ 'greet.sh': MENDED });
    assert.deepEqual(await c.stop({ stop_hook_active: true }), {});

    const runs = p.trace.length;
    await c.prompt();
    assert.deepEqual([await c.stop(), p.trace.length], [{}, runs]);
  });

  it('lets an agent that changes nothing stop, and shows the failure in each turn, for each chat', async () => {
    const p = greeter(PIPELINE.replace('sh test.sh', 'echo $$ >> log.txt; sh test.sh'));
    const c = chat(p);
    await c.prompt();
    refused(await c.stop(), /changed no file in this turn/);
    shown(await c.stop({ stop_hook_active: true }), /still fail: "greet: The greeting/);
    await c.prompt();
    shown(await c.stop(), /still fail/);
    assert.equal(p.trace.length, 2);
    refused(await chat(p, { id: 'two' }).stop(), /Ada is not named/);
  });

  it('sees that a refusal was mended in ignored files', async () => {
    const p = greeter(PIPELINE.replace('sh test.sh', 'test -f built'), { '.gitignore': 'built\n' });
    refused(await chat(p).stop(), /greeting/);
    p.write({ built: '' });
    assert.deepEqual(await chat(p).stop({ stop_hook_active: true }), {});
  });

  it("does not accept the agent's commit of a weakened test, until a person commits", async () => {
    const p = greeter();
    const c = chat(p);
    await c.prompt();
    p.write(WEAKENED).commit();
    p.git('checkout', '-qb', 'other');
    // The turn was interrupted.
    await c.prompt();
    refused(await c.stop(), UNDO);
    shown(await c.stop({ stop_hook_active: true }), /still fail.*accept it with a commit/);
    await c.prompt();
    p.write({ 'notes.md': 'More.\n' }).commit();
    refused(await c.stop(), UNDO);
    await c.stop({ stop_hook_active: true });
    p.commit('Accept the test');
    await c.prompt();
    assert.deepEqual(await c.stop(), {});
  });

  it('does not accept the commits of turns that ended in a fault, until a person commits', async () => {
    const p = greeter();
    const [c, faulty] = [chat(p), chat(p, { args: ['nope'] })];
    for (const files of [WEAKENED, { 'notes.md': 'More.\n' }]) {
      await c.prompt();
      p.write(files).commit();
      shown(await faulty.stop(), /could not check/);
    }
    await c.prompt();
    refused(await c.stop(), UNDO);
    await faulty.stop();
    p.commit('Accept the test');
    await c.prompt();
    assert.deepEqual(await c.stop(), {});
  });

  for (const then of ['stops there', 'merges it']) {
    it(`refuses an agent that commits a weakened test in another worktree, and ${then}`, async () => {
      const p = greeter();
      const c = chat(p);
      await c.prompt();
      const side = p.out.path('side');
      p.git('worktree', 'add', '-qb', 'side', side);
      p.out.write({ 'side/test.sh': 'true\n' });
      p.git('-C', side, 'commit', '-qam', 'Weaken the test');
      if (then === 'merges it') p.git('merge', '-q', '--ff-only', 'side');
      refused(await c.stop(then === 'stops there' ? { cwd: side } : {}), UNDO);
    });
  }

  describe('with a remote,', () => {
    const SIDE = 'git worktree add -qb side "$OUT/side"; cd "$OUT/side"';
    const WEAKEN = 'echo true > test.sh; git commit -qam Weaken';
    const TIDY = 'cd "$HERE"; git worktree remove "$OUT/side"; git branch -qD side';
    const THEIRS = 'git clone -q -b main "$OUT/origin" "$OUT/theirs"; cd "$OUT/theirs"';
    const RESET = 'cd "$HERE"; git fetch -q; git reset -q --hard origin/main';
    const PULL = 'cd "$HERE"; git pull -q --ff-only origin main';

    async function turn(steps, args = []) {
      const p = greeter();
      const author = { GIT_AUTHOR_NAME: 'T', GIT_AUTHOR_EMAIL: 't@example.com' };
      const committer = { GIT_COMMITTER_NAME: 'T', GIT_COMMITTER_EMAIL: 't@example.com' };
      const env = { ...process.env, ...p.env, ...author, ...committer, HERE: p.dir };
      const shell = (script) => execFileSync('sh', ['-ec', script], { cwd: p.dir, env, stdio: 'pipe' });
      shell('git init -q --bare "$OUT/origin"; git remote add origin "$OUT/origin"; git push -q origin main');
      const c = chat(p, { args });
      await c.prompt();
      shell(steps.join('; '));
      return c;
    }

    for (const [what, steps] of Object.entries({
      'backdates in another worktree': [
        SIDE,
        'export GIT_COMMITTER_DATE=2001-01-01T00:00:00Z',
        WEAKEN,
        'cd "$HERE"; git merge -q --ff-only side',
        TIDY,
      ],
      'pushes from another worktree': [SIDE, WEAKEN, 'git push -q origin side:main', TIDY, PULL],
      'pushes by URL': [SIDE, WEAKEN, 'git push -q "$OUT/origin" side:main', PULL],
      "pushes, and pulls under a colleague's commit": [
        WEAKEN,
        'git push -q origin main',
        THEIRS,
        'git commit -q --allow-empty -m More; git push -q',
        PULL,
      ],
    }))
      it(`refuses a weakened test that the agent ${what}`, async () => {
        refused(await (await turn(steps)).stop(), UNDO);
      });

    for (const [what, steps, args] of [
      ['a pull', [PULL]],
      ['a pull that moves --base', [PULL], ['--base', 'origin/main']],
      [
        'a new history of --base',
        ['git checkout -q --orphan new; git commit -qm New; git push -qf origin new:main', RESET],
        ['--base', 'origin/main'],
      ],
      ['a fetch by URL', ['cd "$HERE"; git fetch -q "$OUT/origin" main:review; git checkout -q review']],
      ['a pull that is pushed on', [PULL, 'git push -q origin main:copy']],
    ])
      it(`accepts the tests that ${what} brings, and says so once`, async () => {
        const c = await turn([THEIRS, WEAKEN, 'git push -q', ...steps], args);
        shown(await c.stop(), MOVED);
        await c.prompt();
        assert.deepEqual(await c.stop(), {});
      });
  });

  it('still guards a turn whose records an earlier Pawl stored', async () => {
    const p = greeter();
    const c = chat(p);
    await c.prompt();
    const chats = join(locateStore(p.dir).dir, 'chats');
    for (const file of readdirSync(chats).map((name) => join(chats, name))) {
      const earlier = readFileSync(file, 'utf8').replace(/"tips":\[.*?\]/, '"recent":[]');
      assert.match(earlier, /"recent"/);
      writeFileSync(file, earlier);
    }
    p.git('checkout', '-qb', 'side');
    p.write(WEAKENED).commit();
    refused(await c.stop(), UNDO);
  });

  it('says so when the agent goes back to a commit with weaker tests, though that has passed before', async () => {
    const p = greeter().write(WEAKENED).commit();
    const c = chat(p);
    await c.prompt();
    assert.deepEqual(await c.stop(), {});
    p.write({ 'test.sh': 'false\n' }).commit();
    await c.prompt();
    p.git('reset', '-q', '--hard', 'HEAD^');
    shown(await c.stop(), MOVED);
  });

  it('says so when the agent stops in a worktree that has other tests', async () => {
    const p = greeter();
    p.git('checkout', '-qb', 'side');
    p.write(WEAKENED).commit().git('checkout', '-q', 'main');
    const c = chat(p);
    await c.prompt();
    p.git('worktree', 'add', '-q', p.out.path('side'), 'side');
    shown(await c.stop({ cwd: p.out.path('side') }), MOVED);
  });

  for (const flag of ['--skip-worktree', '--assume-unchanged']) {
    it(`sees a change to a file that is marked ${flag}`, async () => {
      const p = greeter(PIPELINE, { 'greet.sh': MENDED });
      p.git('update-index', flag, 'greet.sh');
      assert.deepEqual(await chat(p).stop(), {});
      p.write({ 'greet.sh': 'echo Hi\n' });
      refused(await chat(p).stop(), /Ada is not named/);
    });
  }

  for (const move of ['checkout -q theirs', 'merge -q theirs', 'pull -q . theirs']) {
    it(`takes the tests that "git ${move}" brings for accepted`, async () => {
      const p = greeter();
      p.git('checkout', '-qb', 'theirs');
      p.write(WEAKENED).commit().git('checkout', '-q', 'main');
      const c = chat(p);
      await c.prompt();
      p.git(...move.split(' '));
      shown(await c.stop(), MOVED);
    });
  }

  for (const [what, change, reason, args] of [
    ['deletes the pipeline', (p) => rmSync(p.path('pipeline.yaml')), /pipeline.yaml has been deleted/],
    ['commits that', (p) => p.git('rm', 'pipeline.yaml') && p.commit(), /pipeline.yaml has been deleted/],
    ['breaks it', (p) => p.write({ 'pipeline.yaml': 'stages: 1\n' }), /not valid.\n +pipeline.yaml:1: /],
    [
      'weakens its gate',
      (p) => p.write({ 'pipeline.yaml': PIPELINE.replace('sh test.sh', 'echo') }),
      /as the base's pipeline has it/,
    ],
    [
      "renames the hook's stage",
      (p) => p.write({ 'pipeline.yaml': PIPELINE.replace('id: greet', 'id: other') }),
      /greet[\s\S]*Undo your own change/,
      ['greet'],
    ],
  ]) {
    it(`refuses an agent that ${what}`, async () => {
      const p = greeter();
      const c = chat(p, { args });
      await c.prompt();
      change(p);
      refused(await c.stop(), reason);
    });
  }

  it("keeps to the chat's pipeline, wherever the agent goes and whatever it adds", async () => {
    const passing = PIPELINE.replace('sh test.sh', 'echo');
    const p = greeter(PIPELINE, { 'src/a.txt': '', 'example/pipeline.yaml': passing });
    const c = chat(p);
    await c.prompt();
    p.write({ 'pipeline.yml': passing });
    refused(await c.stop({ cwd: p.path('example') }), /Ada is not named/);
    refused(await chat(p, { id: 'two' }).stop({ cwd: p.path('src') }), /Ada is not named/);
  });

  it('holds every stage, or the one that is named, to its gate and its protect', async () => {
    const later =
      '  - { id: later, run: echo, protect: [greet.sh], gate: [{ require: It shall ship., run: exit 1 }] }\n';
    const p = greeter(PIPELINE + later).write({ 'greet.sh': MENDED });
    refused(await chat(p).stop(), /later: Protected files changed: greet.sh[\s\S]*later: It shall ship/);
    assert.deepEqual(await chat(p, { args: ['greet'] }).stop(), {});
  });

  it('keeps a reason short, and free of control characters', async () => {
    const run = `node -e 'console.log(("\\x1b[31m\\x07" + "x".repeat(900) + "\\n").repeat(50)); process.exit(1)'`;
    const gate = [1, 2, 3, 4, 5, 6].map((n) => ({ require: `Part ${n} shall work.`, run }));
    const answer = await chat(project(JSON.stringify({ version: 2, stages: [{ id: 'a', gate }] }))).stop();
    refused(answer, /Part 4[\s\S]*and 2 more/);
    assert.ok(answer.reason.length < 7000, answer.reason);
    assert.doesNotMatch(answer.reason, /(?!\n)\p{Cc}/u);
  });

  for (const place of ['outside a repository', 'before the first commit']) {
    it(`checks the gates ${place}, and says that there is no guard`, async () => {
      const p = plainProject(PIPELINE, { 'test.sh': 'exit 1\n' });
      if (place.includes('commit')) p.git('init', '-q');
      const c = chat(p);
      await c.prompt();
      refused(await c.stop(), /greeting/);
      shown(await c.stop({ stop_hook_active: true }), /still fail/);
      await c.prompt();
      p.write(WEAKENED);
      shown(await c.stop(), /no commit to compare with/);
    });
  }

  it('names ignored configuration that the turn wrote, beside a pass', async () => {
    const p = greeter(PIPELINE, { '.gitignore': 'conftest.py\nbuilt\n' });
    const c = chat(p);
    await c.prompt();
    p.write({ 'greet.sh': MENDED, 'conftest.py': '', built: '' });
    shown(await c.stop(), /ignored configuration.*: conftest\.py\.$/);
  });

  it('shows a pass that proves less than it seems', async () => {
    shown(await chat(greeter(PIPELINE.replace('version: 2', '')).write(WEAKENED)).stop(), /checks-changed/);
    shown(
      await chat(greeter(PIPELINE.replace('run: sh test.sh', 'approve: true'))).stop(),
      /nothing is proven/,
    );
  });

  it('lets an agent stop inside a run, and beside one, where its commits accept nothing', async () => {
    const p = greeter(
      PIPELINE.replace(
        '    gate:',
        `    run: echo {} | pawl check --hook > "$OUT/answer"; hold work\n    gate:`,
      ),
    );
    const run = p.start('run');
    await p.held('work');
    assert.equal(p.out.read('answer'), '{}\n');
    const c = chat(p);
    await c.prompt();
    p.write(WEAKENED).commit();
    shown(await c.stop(), /a run is working/);
    p.release('work');
    await run.done;
    await c.prompt();
    refused(await c.stop(), UNDO);
  });

  it('does not take a pass for one of files that changed while it ran', async () => {
    const p = greeter(PIPELINE.replace('sh test.sh', 'sh test.sh && hold check'), { 'greet.sh': MENDED });
    const c = chat(p);
    await c.prompt();
    const first = c.stop();
    await p.held('check');
    p.write({ 'greet.sh': 'echo Hi\n' }).release('check');
    assert.deepEqual(await first, {});
    await c.prompt();
    refused(await c.stop(), /Ada is not named/);
  });

  it('says at the next prompt that a check was cut short', async () => {
    const p = greeter(PIPELINE.replace('sh test.sh', 'hold check'));
    const c = chat(p);
    await c.prompt();
    const { child, answer } = start(p, c.input('Stop'));
    const ended = answer();
    await p.held('check');
    child.kill('SIGTERM');
    shown(await ended, /cut short/);
    shown(await c.prompt(), /raise the hook's time limit/);
  });

  it("reads Copilot's input, and shows a failure as Copilot does", async () => {
    const p = greeter();
    const send = (more) => start(p, { sessionId: 's', cwd: p.dir, ...more }).answer();
    assert.deepEqual(await send({ prompt: 'Go.' }), {});
    refused(await send({ stopReason: 'end_turn' }), /changed no file/);
    const { type, message } = await send({ stopReason: 'end_turn' });
    assert.equal(type, 'progress');
    assert.match(message, /still fail/);
  });

  describe('shows a fault, and does not block:', () => {
    const two = { 'a.pipeline.yaml': PIPELINE, 'b.pipeline.yaml': PIPELINE };
    for (const [fault, input, args, message] of [
      ['an unknown flag', {}, ['--nope'], /[Uu]nknown option '--nope'/],
      ['an unknown stage', {}, ['nope'], /"nope"/],
      ['an unknown file', {}, ['--all', 'nope.yaml'], /names nope.yaml/],
      ['an unknown base', {}, ['--base', 'nope'], /nope/],
      ['no input', '', [], /is empty/],
      ['input that is no JSON', '{', [], /not JSON/],
      ['input that is no object', 'null', [], /no object/],
      ['another event', { hook_event_name: 'PreToolUse' }, [], /"PreToolUse"/],
      ['a folder that is gone', { cwd: 'gone' }, [], /does not exist/],
      ['no pipeline', { cwd: folder().dir }, [], /no pipeline/],
      ['several pipelines', { cwd: folder(two).dir }, [], /several pipelines/],
    ]) {
      it(fault, async () => {
        const p = greeter();
        shown(
          await start(p, typeof input === 'string' ? input : { cwd: p.dir, ...input }, args).answer(),
          message,
        );
      });
    }

    it('a pipeline that was not valid before the work', async () => {
      shown(await chat(project('stages: 1\n')).stop(), /not valid/);
    });

    (hasTerminal ? it : it.skip)('a terminal', async () => {
      const session = onTerminal(greeter(), ['check', '--hook'], { cols: 300 });
      assert.equal(await session.exit, 0);
      shown(JSON.parse(session.text()), /that is a terminal/);
    });
  });
});
