import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { lastActive } from '../../../runtime/runner/processes/heartbeat';
import { PidFile } from '../../../runtime/runner/processes/pid-file';
import { endSurvivors } from '../../../runtime/runner/processes/survivors';
import { isLocked } from '../../../runtime/store/lock';
import { processes } from '../../../runtime/system/processes';
import { until } from '../../support/pawl';
import { alive, pidsOf, SCATTERING } from '../../support/processes';
import { folder } from '../../support/scratch';
import { script } from '../../support/scripts';

/** Takes the lock, runs each script in turn, says so, and then stays for as long as its input is open. */
const startOwner = script(`
  import { openLauncher } from './runtime/runner/processes/launcher';
  import { takeLock } from './runtime/store/lock';
  const [dir, ...scripts] = process.argv.slice(2);
  process.stdin.resume();
  takeLock(dir + '/lock', 0).then(async (lock) => {
    const launcher = openLauncher({ dir, lockFds: [lock.fd] });
    const rest = { cwd: dir, env: process.env, timeoutMs: null, signal: new AbortController().signal, onOutput() {} };
    for (const script of scripts) await launcher.run({ command: { script, shell: null }, ...rest });
    console.log('idle');
  });`);

function watchdogOf(owner) {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  return Number(new RegExp(`^ *(\\d+) +${owner.child.pid} .*pawl-watchdog`, 'm').exec(table)[1]);
}

async function kill(owner) {
  owner.child.kill('SIGKILL');
  await owner.closed;
}

const freed = (scratch) => until(() => !isLocked(scratch.path('lock')));
const changed = (scratch, name) => statSync(scratch.path(name)).ctimeMs;

describe('when the owner dies', () => {
  it('its work is ended and its private folder removed before the lock is free', async () => {
    const scratch = folder();
    const owner = startOwner(scratch.dir, `printf %s "$0" > script\n${SCATTERING.script}`);
    const pids = await pidsOf(scratch, SCATTERING.count);
    await kill(owner);
    await freed(scratch);
    assert.deepEqual(pids.filter(alive), []);
    assert.equal(existsSync(dirname(scratch.read('script'))), false);
  });

  it('the lock is held while work cleans up, and what that writes counts as the run’s', async () => {
    const scratch = folder();
    const tidy = 'touch asked; until [ -e go ]; do sleep 0.01; done; touch last; exit';
    const owner = startOwner(scratch.dir, `trap '${tidy}' TERM; echo $$ > pids; sleep 300 & wait`);
    await pidsOf(scratch, 1);
    await kill(owner);
    await until(() => scratch.has('asked'));
    assert.equal(isLocked(scratch.path('lock')), true);
    scratch.write({ go: '' });
    await freed(scratch);
    assert.ok(changed(scratch, 'last') <= lastActive(scratch.dir));
    assert.ok(lastActive(scratch.dir) <= Date.now() + 1);
  });

  it('work that ends by itself just afterwards still counts as the run’s', async () => {
    const scratch = folder();
    const work = 'echo $$ > pids; while kill -0 $PPID 2> /dev/null; do :; done; sleep 0.015; : > last';
    const owner = startOwner(scratch.dir, `trap '' TERM; ${work}`);
    await pidsOf(scratch, 1);
    await kill(owner);
    await freed(scratch);
    assert.ok(changed(scratch, 'last') <= lastActive(scratch.dir));
  });

  it('with nothing running, the run stopped before the reaper began', async () => {
    const scratch = folder();
    const owner = startOwner(scratch.dir, 'true');
    await until(() => owner.output);
    await kill(owner);
    const stopped = await until(() => scratch.read('active') !== '' && lastActive(scratch.dir));
    await freed(scratch);
    assert.equal(lastActive(scratch.dir), stopped);
  });

  for (const [how, end] of Object.entries({ killed: kill, done: (owner) => owner.child.stdin.end() })) {
    it(`what finished work left running can still write (owner ${how})`, async () => {
      const scratch = folder();
      const background = 'until [ -e go ]; do sleep 0.01; done; head -c 1000000 /dev/zero; touch done';
      const owner = startOwner(scratch.dir, `(${background}) &`);
      await until(() => owner.output);
      await end(owner);
      await owner.closed;
      await freed(scratch);
      scratch.write({ go: '' });
      await until(() => scratch.has('done'));
    });
  }

  it('the work of a run inside its work is ended too', async () => {
    const [outer, inner] = [folder(), folder({ work: SCATTERING.script })];
    const template = startOwner(folder().dir);
    await kill(template);
    const [node, program] = template.child.spawnargs;
    const owner = startOwner(outer.dir, `'${node}' '${program}' '${inner.dir}' '. ./work'`);
    const pids = await pidsOf(inner, SCATTERING.count);
    await kill(owner);
    await freed(outer);
    assert.deepEqual(pids.filter(alive), []);
  });

  it('with its watchdog, the next owner ends the survivors', async () => {
    const scratch = folder();
    const owner = startOwner(scratch.dir, SCATTERING.script);
    const pids = await pidsOf(scratch, SCATTERING.count);
    process.kill(watchdogOf(owner), 'SIGKILL');
    await kill(owner);
    await freed(scratch);
    assert.deepEqual(pids.filter(alive), pids);
    assert.equal(await endSurvivors(scratch.dir), pids.length);
    assert.deepEqual(pids.filter(alive), []);
    const stopped = lastActive(scratch.dir);
    assert.ok(stopped <= Date.now() + 1);
    assert.equal(await endSurvivors(scratch.dir), 0);
    assert.equal(lastActive(scratch.dir), stopped);
  });
});

describe('ending survivors', () => {
  const started = [];
  const start = (env = {}, detached = true) => {
    const child = spawn('sleep', ['300'], { detached, stdio: 'ignore', env: { ...process.env, ...env } });
    started.push(child);
    return { pid: child.pid, start: processes.startOf(child.pid) };
  };
  const noted = (tree, privateFolder = '') => {
    const scratch = folder();
    const pidFile = new PidFile(scratch.dir, privateFolder);
    pidFile.note({ token: `T${process.pid}`, ...tree });
    pidFile.close();
    return scratch;
  };
  const marked = { [`PAWL_TREE_T${process.pid}`]: '1' };
  afterEach(() => {
    for (const child of started.splice(0)) child.kill('SIGKILL');
  });

  it('finds a leader by its pid and start', async () => {
    const leader = start();
    assert.equal(await endSurvivors(noted(leader).dir), 1);
    assert.equal(alive(leader.pid), false);
  });

  it('finds work whose pid was never noted', async () => {
    const { pid } = start(marked);
    assert.equal(await endSurvivors(noted({ pid: 0, start: processes.startOf(process.pid) }).dir), 1);
    assert.equal(alive(pid), false);
  });

  for (const age of ['fresh', 'stale'] as const) {
    it(`spares a process that was given a ${age} leader’s pid`, async () => {
      const { pid, start: since } = start();
      assert.equal(await endSurvivors(noted({ pid, start: since - processes.startError - 1 }).dir, age), 0);
      assert.equal(alive(pid), true);
    });
  }

  it('spares the same pid and start after a restart of the machine', async () => {
    const leader = start();
    const scratch = noted(leader);
    scratch.write({ processes: scratch.read('processes').replace('"epoch":"', '"epoch":"another ') });
    assert.equal(await endSurvivors(scratch.dir), 0);
    assert.equal(alive(leader.pid), true);
  });

  it('spares an older session that was handed the marker', async () => {
    const guest = start(marked, false);
    assert.equal(await endSurvivors(noted({ pid: 0, start: guest.start }).dir), 0);
    assert.equal(alive(guest.pid), true);
  });

  it('spares the process that does it and its ancestors, though they are part of the tree', async () => {
    const cleaner = script(`
      import { endSurvivors } from './runtime/runner/processes/survivors';
      endSurvivors(process.argv[2]).then((found) => console.log(found));`)(folder().dir);
    await cleaner.closed;
    const scratch = noted({ pid: 0, start: processes.startOf(process.pid) });
    const argv = [...cleaner.child.spawnargs.slice(0, 2), scratch.dir];
    const options = { cwd: scratch.dir, detached: true, env: { ...process.env, ...marked } };
    started.push(spawn('sh', ['-c', 'sleep 300 & "$@" > found; touch done', 'sh', ...argv], options));
    await until(() => scratch.has('done'));
    assert.equal(scratch.read('found'), '1\n');
  });

  it('removes no folder but a launcher’s', async () => {
    const other = folder({ file: '' });
    await endSurvivors(noted({ pid: 0, start: 0 }, other.dir).dir);
    assert.equal(other.has('file'), true);
  });

  it('takes a missing or garbled list for an empty one', async () => {
    assert.equal(await endSurvivors(folder().dir), 0);
    for (const text of ['', '\0\0\0', 'null', '{"epoch":']) {
      assert.equal(await endSurvivors(folder({ processes: text }).dir), 0);
    }
  });
});
