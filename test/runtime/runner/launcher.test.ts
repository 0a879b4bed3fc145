import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeExit, type Launcher, openLauncher } from '../../../runtime/runner/processes/launcher';
import { isLocked, takeLock } from '../../../runtime/store/lock';
import { until } from '../../support/pawl';
import { alive, launchIn, pidsOf, SCATTERING } from '../../support/processes';
import { folder, type Scratch } from '../../support/scratch';

const OK = { kind: 'exited', code: 0 };

describe('the launcher', () => {
  const original = { ...process.env };
  let scratch: Scratch;
  let launcher: Launcher;
  const run = (work, options) => launchIn(scratch, launcher, work, options);
  beforeEach(() => {
    scratch = folder();
    launcher = openLauncher({ dir: folder().dir, lockFds: [] });
  });
  afterEach(() => {
    delete process.env.TMPDIR;
    Object.assign(process.env, original);
    launcher.close();
  });

  describe('runs', () => {
    it('a program with its arguments, variables and folder, byte for byte', async () => {
      const value = `'"$(x)\n日本語${'x'.repeat(50_000)}`;
      const argv = ['sh', '-c', 'printf %s "$1|$VALUE|$(pwd)"; exit 3', 'sh', value];
      assert.deepEqual(await run(argv, { env: { ...process.env, VALUE: value } }), {
        exit: { kind: 'exited', code: 3 },
        output: `${value}|${value}|${scratch.dir}`,
      });
    });

    it('a script in bash, which stops at a failure inside a pipeline', async () => {
      assert.deepEqual(await run('echo a\nfalse | true\necho b'), {
        exit: { kind: 'exited', code: 1 },
        output: 'a\n',
      });
    });

    it('a script in the shell it names', async () => {
      assert.equal((await run('console.log(6 * 7)', { shell: [process.execPath] })).output, '42\n');
    });

    it('a script where there is neither bash nor mkfifo', async () => {
      process.env.PATH = scratch.dir;
      assert.deepEqual(await run('echo a >&2; false | true; false; echo b'), {
        exit: { kind: 'exited', code: 1 },
        output: 'a\n',
      });
    });

    it('with closed input and no terminal', async () => {
      const { output } = await run('cat; (: < /dev/tty) 2> /dev/null || echo none');
      assert.equal(output, 'none\n');
    });

    it('several at once, each with its own output', async () => {
      const meet = (own, other) =>
        run(`touch ${own}; until [ -e ${other} ]; do sleep 0.01; done; echo ${own}`);
      const results = await Promise.all([meet('a', 'b'), meet('b', 'a')]);
      assert.deepEqual(
        results.map(({ output }) => output),
        ['a\n', 'b\n'],
      );
    });

    it('on after a stage has emptied the temporary folder', async () => {
      assert.deepEqual(await run('rm -r "$(dirname "$0")"; echo a'), { exit: OK, output: 'a\n' });
      assert.deepEqual(await run('echo b > /dev/stderr'), { exit: OK, output: 'b\n' });
    });

    it('one after another without gathering descriptors', async () => {
      await run(['true']);
      const before = readdirSync('/dev/fd').length;
      for (let n = 0; n < 50; n++) assert.equal((await run(`echo ${n}`)).output, `${n}\n`);
      assert.ok(readdirSync('/dev/fd').length <= before);
    });
  });

  describe('output', () => {
    it('keeps the order of both streams, also through /dev/stderr', async () => {
      const { output } = await run('echo 1; echo 2 >&2; echo 3 > /dev/stderr; echo 4 > /dev/stdout; echo 5');
      assert.equal(output, '1\n2\n3\n4\n5\n');
    });

    it('is whole when the command exits straight after writing much', async () => {
      assert.equal((await run(['head', '-c', '5000001', '/dev/zero'])).output.length, 5_000_001);
    });

    it('ends with the command, and what that left running writes on unheard', async () => {
      const background = 'until [ -e go ]; do sleep 0.01; done; head -c 1000000 /dev/zero; touch done';
      assert.deepEqual(await run(`(${background}) &\necho a`), { exit: OK, output: 'a\n' });
      const next = await run('touch go; until [ -e done ]; do sleep 0.01; done; echo b');
      assert.deepEqual(next, { exit: OK, output: 'b\n' });
    });

    it('ends with the command, though a child floods it', async () => {
      const { exit } = await run('yes & echo $! > pids', { onOutput() {} });
      assert.deepEqual(exit, OK);
      process.kill((await pidsOf(scratch, 1))[0]);
    });

    it('that cannot be kept ends the tree and fails the launch', async () => {
      const full = new Error('No space left');
      const onOutput = () => {
        throw full;
      };
      await assert.rejects(run('sleep 300 & echo $! > pids; echo a; wait', { onOutput }), full);
      assert.deepEqual((await pidsOf(scratch, 1)).filter(alive), []);
    });
  });

  describe('ends', () => {
    it('with the signal that killed the command', async () => {
      assert.equal(describeExit((await run('kill -KILL $$')).exit), 'was ended by SIGKILL');
    });

    it('the whole tree on a cancel, and nothing of other launches', async () => {
      const earlier = Number((await run('sleep 300 > /dev/null 2>&1 & echo $!')).output);
      const beside = run('until [ -e go ]; do sleep 0.01; done');
      const cancel = new AbortController();
      const running = run(SCATTERING.script, { signal: cancel.signal });
      const pids = await pidsOf(scratch, SCATTERING.count);
      assert.deepEqual(pids.filter(alive), pids);
      cancel.abort();
      assert.deepEqual((await running).exit, { kind: 'cancelled' });
      assert.deepEqual([...pids, earlier].filter(alive), [earlier]);
      process.kill(earlier);
      scratch.write({ go: '' });
      assert.deepEqual((await beside).exit, OK);
    });

    it('work after letting it clean up, even when it is stopped', async () => {
      const cancel = new AbortController();
      const script = "trap 'sleep 0.1; echo tidy; exit 0' TERM; echo $$ > pids; while :; do :; done";
      const running = run(script, { signal: cancel.signal });
      process.kill((await pidsOf(scratch, 1))[0], 'SIGSTOP');
      cancel.abort();
      assert.deepEqual(await running, { exit: { kind: 'cancelled' }, output: 'tidy\n' });
    });

    it('work that ignores the request and keeps forking', async () => {
      const cancel = new AbortController();
      const script = "trap '' TERM; while :; do sleep 300 & echo $! >> pids; sleep 0.1; done";
      const running = run(script, { signal: cancel.signal });
      await until(() => scratch.has('pids'));
      cancel.abort();
      await running;
      assert.deepEqual(scratch.read('pids').trim().split('\n').filter(alive), []);
    });

    it('work at its timeout, however long that is', async () => {
      assert.deepEqual((await run(['sleep', '300'], { timeoutMs: 20 })).exit, { kind: 'timed-out' });
      assert.deepEqual((await run(['sleep', '0.05'], { timeoutMs: 2 ** 32 })).exit, OK);
    });

    it('before the start when it is cancelled already', async () => {
      assert.deepEqual((await run('touch ran', { signal: AbortSignal.abort() })).exit, { kind: 'cancelled' });
      assert.equal(scratch.has('ran'), false);
    });

    it('what still runs when it is closed', async () => {
      const running = run('echo $$ > pids; exec sleep 300');
      await pidsOf(scratch, 1);
      launcher.close();
      assert.deepEqual((await running).exit, { kind: 'signalled', signal: 'SIGTERM' });
    });

    it('with its files gone and the lock free at once, whatever work left running', async () => {
      const lock = await takeLock(scratch.path('lock'), 0);
      const holding = openLauncher({ dir: scratch.dir, lockFds: [lock.fd] });
      const { output } = await launchIn(scratch, holding, 'sleep 300 & echo $! > pids; printf %s "$0"');
      holding.close();
      lock.release();
      assert.equal(isLocked(scratch.path('lock')), false);
      assert.equal(existsSync(dirname(output)), false);
      process.kill((await pidsOf(scratch, 1))[0]);
    });
  });

  describe('says why a command could not start:', () => {
    const cases = {
      'no such program': [['no-such-program'], /no program "no-such-program" on the PATH. Install it/],
      'no such file': [['./missing'], /no file ".*missing". Correct its path/],
      'a command in one item': [['npm test'], /an item of its own/],
      'an empty name': [[''], /name is empty/],
      'not executable': [['./plain'], /plain" is not executable.*chmod \+x/],
      'a folder': [['./sub'], /sub" is a folder/],
      'no interpreter': [['./orphan'], /needs "\/no\/such\/shell"/],
      'Windows line endings': [['./crlf'], /Windows line endings/],
      'a loop of links': [['./loop'], /refused to run ".\/loop".*ELOOP/],
      'no such shell': ['true', /no program "no-such-shell"/, { shell: ['no-such-shell'] }],
      'no such cwd': [['true'], /folder ".*nowhere" does not exist/, { cwd: '/nowhere' }],
      'a file as cwd': [['true'], /is not a folder/, { cwd: __filename }],
      'a NUL in an argument': [['echo', 'a\0'], /argument 1 holds a NUL/],
      'a NUL in a variable': [['true'], /variable V holds a NUL/, { env: { V: 'a\0' } }],
      'a NUL in a script': ['echo \0', /script holds a NUL/],
      'a huge variable': [
        ['true'],
        /variable BIG is the largest.*PAWL_ARTIFACTS/,
        { env: { BIG: 'x'.repeat(3e6) } },
      ],
    };
    for (const [name, [work, message, options]] of Object.entries(cases)) {
      it(name, async () => {
        scratch.write({ plain: '', 'sub/file': '', orphan: '#!/no/such/shell\n', crlf: '#!/bin/sh\r\n' });
        for (const file of ['orphan', 'crlf']) chmodSync(scratch.path(file), 0o755);
        symlinkSync('loop', scratch.path('loop'));
        const { exit } = await run(work, options);
        assert.equal(exit.kind, 'not-started');
        assert.match(describeExit(exit), message);
        assert.deepEqual(await run('echo next'), { exit: OK, output: 'next\n' });
      });
    }

    it('no temporary folder', async () => {
      launcher.close();
      process.env.TMPDIR = scratch.path('missing');
      launcher = openLauncher({ dir: scratch.dir, lockFds: [] });
      assert.match((await run('true')).exit.message, /set TMPDIR/);
    });
  });
});
