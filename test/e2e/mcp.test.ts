// `pawl mcp`, as the official MCP client sees it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, until } from '../support/pawl';
import { isAlive, plainProject, project } from '../support/project';
import { interceptGit, PICKING } from './going-back';

const ANSWER = `
stages:
  - id: build
    run: cat; trace build; echo 41 > answer
    gate:
      - require: The answer shall be 42.
        run: echo "found $(cat answer)"; grep -qx 42 answer
`;
const HELD = 'stages: [{ id: work, run: trace work; hold work }]';
const HELD_CHECK = 'stages: [{ id: a, run: "true", gate: [{ require: It shall end., run: hold check }] }]';
const PERSON = /Only a person may decide this/;

let cleanUps = [];

async function connect(p, options = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const env = { ...process.env, ...p.env, FORCE_COLOR: '1' };
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp'],
    cwd: p.dir,
    env,
  });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  cleanUps.push(async () => {
    await client.close();
    assert.deepEqual(errors, []);
  });
  const call = async (name, args = {}, more = {}) => {
    const { content, isError } = await client.callTool(
      { name, arguments: args },
      { timeout: 150_000, ...more },
    );
    return { failed: isError === true, text: content.map(({ text }) => text).join('\n') };
  };
  const expecting = (failure) => async (name, args) => {
    const { failed, text } = await call(name, args);
    assert.equal(failed, failure, text);
    return text;
  };
  return { client, call, ok: expecting(false), error: expecting(true) };
}

/** A server in a process group of its own, which has been sent one call. */
function callDirectly(p, name) {
  const env = { ...process.env, ...p.env };
  const child = spawn(process.execPath, [CLI, 'mcp'], { cwd: p.dir, env, detached: true });
  cleanUps.push(() => child.kill('SIGKILL'));
  const clientInfo = { name: 'test', version: '1' };
  for (const message of [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name, arguments: {} } },
  ])
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const server = { child, stdout: '', exited: once(child, 'close') };
  child.stdout.on('data', (text) => (server.stdout += text));
  return server;
}

describe('pawl mcp', () => {
  afterEach(async () => {
    const pending = cleanUps;
    cleanUps = [];
    for (const cleanUp of pending) await cleanUp();
  });

  it('validates a pipeline, starts a run, reads its failure and resumes it', async () => {
    const p = project(ANSWER.replace('gate:', 'gaet:'));
    const { ok, error } = await connect(p);
    assert.match(await error('validate'), /pipeline\.yaml:5:5.*"gaet".*"gate"/s);
    assert.match(await error('run'), /"gaet".*is not a valid pipeline/s);
    p.write({ 'pipeline.yaml': ANSWER });
    assert.match(await ok('validate', { path: 'pipeline.yaml' }), /valid/);

    const [, run] = /Run (\S+) is running/.exec(await ok('run'));
    assert.match(await ok('status', { run, wait: 120 }), /Run \S+ failed.*The answer shall be 42/s);
    assert.match(await ok('logs', { stage: 'build' }), /^found 41$/m);
    assert.match(await ok('diff'), /^\+41$/m);
    assert.match(await ok('report'), /The answer shall be 42/);
    assert.match(await error('check'), /found 41/);

    p.write({ answer: '42\n' });
    await ok('check', { stage: 'build', file: 'pipeline.yaml' });
    await ok('resume');
    assert.match(await ok('status', { wait: 120 }), new RegExp(`Run ${run} passed`));
    assert.deepEqual(p.trace, ['build']);
  });

  for (const mode of ['legacy', { pin: '2026-07-28' }]) {
    it(`offers no decision, and says which tools only read, to a ${mode.pin ?? mode} client`, async () => {
      const { client, ok, error } = await connect(plainProject(HELD), { versionNegotiation: { mode } });
      const { tools } = await client.listTools();
      const named = (readOnly) =>
        tools.filter(({ annotations }) => annotations.readOnlyHint === readOnly).map(({ name }) => name);
      assert.deepEqual(named(true), ['docs', 'validate', 'status', 'logs', 'diff', 'report']);
      assert.deepEqual(named(false), ['check', 'run', 'resume']);
      assert.match(await error('resume', { restore: true }), /restore/);
      assert.match(await ok('docs', { page: 'mcp' }), /^# The MCP server/);
    });
  }

  it("takes every argument for text, and gives Pawl's own errors", async () => {
    const p = project(ANSWER);
    await p.json(1, 'run', '--id', 'first');
    const { error } = await connect(p);
    for (const [tool, args, message] of [
      ['status', { run: '--force' }, /no run "--force"/],
      ['resume', { run: '--restore' }, /no run "--restore"/],
      ['report', { run: '--output=written' }, /no run "--output=written"/],
      ['logs', { stage: '--follow' }, /no stage "--follow"/],
      ['run', { file: '--help' }, /error: --help: /],
      ['run', { id: '--restore' }, /error: .*"--restore"/],
      ['check', { base: '--output=written' }, /error: .*"--output=written"/],
      ['docs', { page: '-C' }, /no page "-C"/],
      ['status', { folder: 'missing' }, /Cannot work in .*no such folder/],
      ['run', { folder: 'missing' }, /Cannot work in .*no such folder/],
      ['validate', { path: 'a\0b' }, /NUL/],
    ])
      assert.match(await error(tool, args), message);
    assert.deepEqual([p.has('written'), p.trace], [false, ['build']]);
  });

  it('leaves decisions and changed pipelines to a person', async () => {
    const pipeline = 'stages: [{ id: a, run: "true", gate: [{ require: It shall please., approve: true }] }]';
    const p = project(pipeline);
    const { ok, error } = await connect(p);
    await ok('run', { id: 'r' });
    for (const text of [await ok('status', { wait: 120 }), await ok('resume')]) {
      assert.match(text, / approve r$/m);
      assert.match(text, PERSON);
    }
    assert.match(await error('run'), /run r of this pipeline waits for a person/);
    p.write({ 'pipeline.yaml': pipeline.replace('approve: true', 'run: "true"') });
    const refused = await error('resume');
    assert.match(refused, / resume r --accept-changes$/m);
    assert.match(refused, PERSON);
    assert.equal((await p.json(0, 'status')).status, 'waiting');
  });

  it('stops waiting when one stage needs a person while another works', async () => {
    const p = project(`
stages:
  - { id: slow, needs: [], workspace: isolated, run: hold slow }
  - { id: asks, needs: [], workspace: isolated, run: hold asks, gate: [{ require: It shall please., approve: true }] }
`);
    const { ok } = await connect(p);
    await ok('run', { id: 'r' });
    await p.held('slow');
    const waiting = ok('status', { wait: 3600 });
    // The server takes calls in order, so the first is waiting once this one is answered.
    assert.doesNotMatch(await ok('status'), PERSON);
    p.release('asks');
    assert.match(await waiting, /is running.* approve r\n.*Only a person/s);
    await p.json(0, 'cancel');
  });

  it('starts no second run beside a live one, though each would have a worktree', async () => {
    const p = project(HELD);
    const { call, ok } = await connect(p);
    const results = await Promise.all([1, 2].map(() => call('run', { worktree: true })));
    assert.deepEqual(
      results.map(({ failed }) => failed),
      [false, true],
    );
    assert.match(results[1].text, /No run was started, since run \S+ of this pipeline is still running/);
    assert.match(await ok('status', { wait: 0.1 }), /is running/);
    p.release('work');
    assert.match(await ok('status', { wait: 120 }), /Run \S+ passed/);
    assert.deepEqual(p.trace, ['work']);
  });

  it('works in another folder, with inputs', async () => {
    const p = plainProject(HELD, {
      'api/pipeline.yaml':
        'inputs: { word: string }\nstages: [{ id: a, run: [trace, "${{ inputs.word }}"] }]',
    });
    const { ok } = await connect(p);
    await ok('run', { folder: 'api', input: ['word=--a=$(b)'] });
    assert.match(await ok('status', { folder: 'api', wait: 120 }), /Run \S+ passed/);
    assert.deepEqual(p.trace, ['--a=$(b)']);
  });

  it('cuts long output, says how to get the rest, and passes on no escape', async () => {
    const p = project(String.raw`stages: [{ id: a, run: 'seq 6000; printf "\033[31mred\n" | tee file' }]`);
    await p.json(0, 'run', '--id', 'r');
    const { ok } = await connect(p);
    const end = await ok('logs', { run: 'r' });
    assert.match(end, /^\[\d+ earlier characters are left out.*offset 0\.\]\n\d{4}\n.*\n6000\nred$/s);
    assert.ok(end.length < 16_200);
    const start = await ok('logs', { run: 'r', offset: 0 });
    const [, last, offset] = /\n(\d+)\n\[\d+ later characters are left out.*offset (\d+)\.\]$/.exec(start);
    assert.equal(
      (await ok('logs', { run: 'r', offset: Number(offset) })).split('\n')[1],
      String(Number(last) + 1),
    );
    assert.match(await ok('logs', { offset: 1e6 }), /Give a smaller offset/);
    assert.match(await ok('diff'), /^\+\\u001b\[31mred$/m);
    assert.doesNotMatch(await ok('status'), /\\u001b|\p{Cc}(?<!\n)/u);
  });

  it('does not finish a rewind from a tool that only reads', async () => {
    const p = project(PICKING);
    await p.json(0, 'run');
    interceptGit(p, '*"cat-file --batch"', 'exit 1');
    await p.json(5, 'rewind', '--before', 'use');
    rmSync(p.out.path('bin/git'));
    const { error } = await connect(p);
    for (const tool of ['status', 'logs', 'diff'])
      assert.match(await error(tool), /A rewind of run \S+ is unfinished/);
    assert.equal(p.read('notes'), 'picked\nused\n');
  });

  it('ends the processes of a call that is cancelled', async () => {
    const p = project(HELD_CHECK);
    const { call, ok } = await connect(p);
    const controller = new AbortController();
    const cancelled = assert.rejects(call('check', {}, { signal: controller.signal }));
    const pid = await p.held('check');
    controller.abort();
    await cancelled;
    await until(() => !isAlive(pid));
    await ok('validate');
  });

  for (const [how, end] of [
    ['its input closes', (child) => child.stdin.end()],
    ['it is sent SIGTERM', (child) => child.kill('SIGTERM')],
  ]) {
    it(`exits when ${how}, and ends the check that it started`, async () => {
      const p = project(HELD_CHECK);
      const server = callDirectly(p, 'check');
      const pid = await p.held('check');
      end(server.child);
      assert.deepEqual(await server.exited, [0, null]);
      await until(() => !isAlive(pid));
    });
  }

  it('is outlived by its run, even if its process group is killed', async () => {
    const p = project(HELD);
    const server = callDirectly(p, 'run');
    await until(() => server.stdout.includes('is running') && server.stdout.endsWith('\n'));
    await p.held('work');
    process.kill(-server.child.pid, 'SIGKILL');
    await server.exited;
    for (const line of server.stdout.trimEnd().split('\n')) assert.equal(JSON.parse(line).jsonrpc, '2.0');

    const { ok } = await connect(p);
    assert.match(await ok('status'), /is running/);
    p.release('work');
    assert.match(await ok('status', { wait: 120 }), /Run \S+ passed/);
  });
});
