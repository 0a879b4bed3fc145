// Runs instances of one stage on the tests' pool of workers, and reads what that cost their owner.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { loadavg } from 'node:os';
import { require } from 'tsx/cjs/api';

export const { Pool } = require('../test/support/pool.ts', import.meta.url);
const { journalOf } = require('../test/support/journal.ts', import.meta.url);
const { until } = require('../test/support/pawl.ts', import.meta.url);
const { project } = require('../test/support/project.ts', import.meta.url);

const LONGEST_MS = 30 * 60_000;
const TICK_MS = 1000 / Number(execFileSync('getconf', ['CLK_TCK']));

/** The stages around the instances mark off what is paid once a run. */
export function instancesProject(pool, { count, parallel, script, files }) {
  const queue = pool.newQueue();
  const pipeline = `
version: 2
stages:
  - { id: before, run: hold before }
  - id: each
    for-each: ${JSON.stringify(Array.from({ length: count }, (_, i) => String(i)))}
    parallel: ${parallel}
    runs-on: ${queue}
    env: { ITEM: "\${{ item }}" }
    run: ${JSON.stringify(script)}
  - { id: after, run: hold after }
`;
  return Object.assign(pool.connect(project(pipeline, files)), { queue, count, parallel });
}

/** `ms` is the whole run's time. The owner's other figures are for each instance. */
export async function runInstances(p, meanwhile = () => {}) {
  const started = performance.now();
  const owner = p.start('run', '--json', '--jobs', String(p.parallel));
  const loads = [];
  const sampling = setInterval(() => loads.push(loadavg()[0]), 1000).unref();
  const cpuAt = async (name) => {
    await until(() => p.out.has(`${name}.held`) || owner.child.exitCode !== null, name, LONGEST_MS);
    assert.equal(owner.child.exitCode, null, owner.output.stderr);
    const cpu = cpuOf(owner.child.pid);
    p.release(name);
    return cpu;
  };
  try {
    const before = await cpuAt('before');
    await meanwhile();
    const after = await cpuAt('after');
    const { code, stderr, json } = await owner.done;
    const ms = performance.now() - started;
    assert.equal(code, 0, stderr);
    const done = json.stages.filter(({ status, worker }) => status === 'passed' && worker?.name);
    assert.equal(done.length, p.count, 'Not every instance passed on a worker.');
    return {
      ms,
      load: loads.reduce((sum, load) => sum + load, 0) / loads.length,
      nodeMs: (after.own - before.own) / p.count,
      gitMs: (after.children - before.children) / p.count,
      events: journalOf(json.dir),
    };
  } finally {
    clearInterval(sampling);
    owner.child.kill('SIGKILL');
  }
}

function cpuOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /, '')
    .split(' ');
  const [user, system, childUser, childSystem] = fields.slice(11, 15).map(Number);
  return { own: (user + system) * TICK_MS, children: (childUser + childSystem) * TICK_MS };
}

/** Another way to the pool's remote and server. `env` leads through it, and `bytes` counts both directions. */
export async function countingRelays(pool) {
  const bytes = { remote: 0, temporal: 0 };
  const relay = async (name, port) => {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
      const far = connect({ port, host: '127.0.0.1', allowHalfOpen: true, noDelay: true });
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        from.unref().pipe(to);
        from.on('data', ({ length }) => {
          bytes[name] += length;
        });
        from.on('error', () => to.destroy());
      }
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return `127.0.0.1:${server.address().port}`;
  };
  const { port, pathname } = new URL(pool.remote.url);
  const env = {
    PAWL_REMOTE: `git://${await relay('remote', Number(port))}${pathname}`,
    TEMPORAL_ADDRESS: await relay('temporal', pool.temporal.port),
  };
  return { env, bytes };
}
