// What people do to a run that is on workers, and to a worker.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { onTerminal } from '../cli/terminal';
import { useServer } from '../server/client';
import { agentProject, prompts } from '../support/agent';
import { until } from '../support/pawl';
import { usePool } from '../support/pool';
import { isAlive, project, statuses } from '../support/project';

describe('a run on workers', () => {
  const pool = usePool();
  const openEditor = useServer();

  it('shows that it waits for a worker, pauses meanwhile, is cancelled there, and does the work anew after a rewind', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`stages: [{ id: a, runs-on: ${queue}, run: "trace work; echo x >> made; hold work" }]`),
    );
    const first = p.start('run');
    await until(() => first.output.stdout.includes(`[a] waiting for a worker of ${queue}`));
    assert.deepEqual((await p.json(0, 'status')).stages[0].worker, { queue, name: null });
    assert.match((await p.pawl('status')).stdout, /a +running .* waiting for a worker of queue-/);
    await p.pawl('pause');
    assert.equal((await first.done).code, 3);

    const worker = await pool.startWorker(p, queue);
    const second = p.start('resume');
    const pid = await p.held('work');
    assert.ok((await p.pawl('status')).stdout.includes(`on ${worker.name}`));
    await p.pawl('cancel');
    assert.equal((await second.done).code, 130);
    assert.equal(isAlive(pid), false);

    p.release('work');
    await p.json(0, 'resume');
    assert.deepEqual([p.trace.length, p.read('made')], [2, 'x\n']);
    await p.pawl('rewind', '--before', 'a');
    await p.json(0, 'resume');
    assert.deepEqual([p.trace.length, p.read('made')], [3, 'x\n']);
  });

  it('is shown in the editor and on a terminal, and is cancelled after its owner was killed', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(project(`stages:\n  - id: a\n    runs-on: ${queue}\n    run: hold work\n`));
    const terminal = onTerminal(p, ['run'], { env: p.env });
    await terminal.shows(/1 waiting for a worker/);
    const editor = await openEditor(p);
    await editor.shows(2, new RegExp(`waiting for a worker of ${queue}`));
    const { name } = await pool.startWorker(p, queue);
    await terminal.shows(new RegExp(` a .* on ${name}`));
    await editor.shows(2, new RegExp(`on ${name}`));
    await p.held('work');
    await p.pawl('cancel');
    await terminal.exit;

    rmSync(p.out.path('work.held'), { force: true });
    const owner = p.start('resume');
    const pid = await p.held('work');
    owner.child.kill('SIGKILL');
    await owner.done;
    assert.equal((await p.json(0, 'cancel')).status, 'cancelled');
    assert.equal(isAlive(pid), false);
  });

  it('asks a judge again that a cancel had stopped', async () => {
    const queue = pool.newQueue();
    const verdicts = '{"verdicts": [{"id": "1", "pass": true, "reason": "Fine."}]}';
    const judge = {
      protocol: 'stdin',
      command: ['sh', '-c', `cat >/dev/null; trace judge; hold judge; echo '${verdicts}'`],
    };
    const p = pool.connect(
      project(`
agents: ${JSON.stringify({ judge })}
stages: [{ id: a, runs-on: ${queue}, run: trace work, gate: [{ require: It shall be fine., judge: judge }] }]
`),
    );
    await pool.startWorker(p, queue);
    const run = p.start('run');
    await p.held('judge');
    await p.pawl('cancel');
    await run.done;
    p.release('judge');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['work', 'judge', 'judge']);
  });

  it('waits out a limit, and reads requirements there', async () => {
    const queue = pool.newQueue();
    const script = 'cat >/dev/null; test -e seen || { touch seen; echo "Try again in 1 second"; exit 75; }';
    const p = pool.connect(
      project(
        `
agents: { coder: ${JSON.stringify({ protocol: 'stdin', command: ['sh', '-c', script], wait: '1h' })} }
stages:
  - id: a
    runs-on: ${queue}
    prompt: Do it
    requirements: spec.md
    gate: [{ ref: '1.1', run: test -e seen }]
`,
        { 'spec.md': '### Requirement 1\n\n1. The desk shall ring.\n' },
      ),
    );
    await pool.startWorker(p, queue);
    const { code, all, json } = await p.pawl('run', '--json');
    assert.equal(code, 0, all);
    assert.match(all, /waiting out a limit of coder/);
    assert.deepEqual([json.stages[0].attempts, json.stages[0].criteria[0].text], [1, 'The desk shall ring.']);
  });

  it('tells an agent something, and has its fallback take over at a limit', async () => {
    const queue = pool.newQueue();
    const limit = { error: { code: -32603, message: 'API Error: 429 rate limit exceeded' } };
    const coder = {
      turns: [[{ run: 'echo one > one; hold tool' }], [{ run: 'echo two > two' }, limit]],
      keys: { fallback: 'second' },
    };
    const second = { turns: [[{ run: 'cat one two > both' }, { say: 'Done.' }]] };
    const p = pool.connect(
      agentProject({ coder, second }, `stages: [{ id: a, runs-on: ${queue}, agent: coder, prompt: Do it }]`),
    );
    await pool.startWorker(p, queue);
    const run = p.start('run', '--json');
    await p.held('tool');
    await p.pawl('tell', '-m', 'Write two as well');
    const { code, all, json } = await run.done;
    assert.equal(code, 0, all);
    assert.match(prompts(p)[1].text, /Write two as well/);
    assert.deepEqual(
      [json.stages[0].fallback, json.stages[0].attempts, p.read('both')],
      ['second', 1, 'one\ntwo\n'],
    );
  });

  it('leaves what a draining worker has no slot for to another, and lets it finish the rest', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`
stages:
  - id: each
    for-each: [a, b, c]
    parallel: 3
    runs-on: ${queue}
    env: { NAME: "\${{ item }}" }
    run: trace "$WORKER"; hold "$WORKER"
    gate: [{ require: The check shall run beside the work., run: 'echo "$WORKER" > "$NAME"' }]
`),
    );
    const draining = await pool.startWorker(p, queue, { jobs: 2 });
    const run = p.start('run', '--json');
    await until(() => p.trace.length === 2);
    draining.child.kill('SIGTERM');
    await until(() => draining.output.stdout.includes('Finishing the stages in hand'));
    p.release(draining.label);
    assert.equal((await draining.done).code, 0);
    const next = await pool.startWorker(p, queue);
    p.release(next.label);
    const { json } = await run.done;
    assert.deepEqual(new Set(Object.values(statuses(json))), new Set(['passed']));
    assert.deepEqual(p.trace, [draining.label, draining.label, next.label]);
    assert.deepEqual(['a', 'b', 'c'].map((name) => p.read(name).trim()).sort(), p.trace);
  });

  it('goes on at home when it is resumed without Temporal', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`
stages:
  - id: a
    runs-on: ${queue}
    retry: 2
    run: echo "\${WORKER:-home}" >> made
    gate: [{ require: A person shall agree., approve: true }]
`),
    );
    const { label } = await pool.startWorker(p, queue);
    await p.json(3, 'run');
    p.env.TEMPORAL_ADDRESS = '';
    await p.json(3, 'reject', '-m', 'Again');
    const run = await p.json(0, 'approve');
    assert.deepEqual([p.read('made'), run.stages[0].worker], [`${label}\nhome\n`, null]);
  });
});
