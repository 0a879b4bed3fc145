// Stages on workers end as they do on one machine.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { agentProject } from '../support/agent';
import { usePool } from '../support/pool';
import { project, statuses } from '../support/project';

/** All of a run's result that does not say when or where it ran. */
function resultOf(p, run) {
  p.git('add', '-A');
  const stages = run.stages.map(({ id, status, attempts, outputs, reply, reason, criteria }) => ({
    id,
    status,
    attempts,
    outputs,
    reply,
    reason,
    criteria: criteria.map(({ id: name, verdict, message }) => [name, verdict, message]),
  }));
  return {
    files: p.git('write-tree'),
    status: run.status,
    outputs: run.outputs,
    cautions: run.cautions,
    stages,
  };
}

describe('stages on workers', () => {
  const pool = usePool();

  it('end a loop of agent stages with the files, outputs and verdicts of one machine', async () => {
    const queue = pool.newQueue();
    const verdicts = '{"verdicts": [{"id": "reads", "pass": true, "reason": "It says done."}]}';
    const coder = { protocol: 'stdin', command: [process.execPath, join(__dirname, 'loop-agent.cjs')] };
    const judge = { protocol: 'stdin', command: ['sh', '-c', `cat >/dev/null; echo '${verdicts}'`] };
    const pipeline = `
version: 2
agents: ${JSON.stringify({ coder, judge })}
isolation: { setup: mkdir build }
outputs:
  letters: { type: number, value: "\${{ stages.write.results.map(r, r.outputs.letters).sum() }}" }
stages:
  - id: write
    for-each: [lexer, parser, types]
    parallel: 3
    runs-on: ${queue}
    agent: coder
    prompt: Write \${{ item }}
    env: { NAME: "\${{ item }}" }
    outputs: { letters: number }
    retry: 2
    gate:
      - id: done
        require: The module shall be done.
        run: grep -q done "src/$NAME.txt" || { echo "$NAME is not done"; exit 1; }
      - id: built
        require: The check shall see the ignored files and the artifacts of the work.
        run: test -f "build/$NAME.o" && grep -q "$NAME" "$PAWL_ARTIFACTS/notes.md"
        recheck: false
      - id: reads
        require: The module shall read well.
        judge: judge
        recheck: false
  - id: join
    run: cat src/*.txt > all.txt
`;
    const files = { '.gitignore': 'build/\n', 'src/README': 'Modules\n' };
    const [here, there] = [project(pipeline, files), pool.connect(project(pipeline, files))];
    const workers = await Promise.all([pool.startWorker(there, queue), pool.startWorker(there, queue)]);
    const [local, remote] = await Promise.all([here.pawl('run', '--json'), there.json(0, 'run')]);

    assert.deepEqual(resultOf(there, remote), resultOf(here, local.json));
    assert.equal(there.read('all.txt'), 'lexer done\nparser done\ntypes done\n');
    assert.deepEqual(remote.outputs, { letters: 16 });
    assert.deepEqual(
      remote.stages.map(({ attempts }) => attempts),
      [1, 2, 1, 2, 1],
    );
    const places = remote.stages.flatMap(({ worker }) => worker?.name ?? []);
    assert.equal(places.length, 3);
    assert.deepEqual(new Set(places), new Set(workers.map(({ name }) => name)));
    assert.equal(local.stderr.match(/run on this machine, since TEMPORAL_ADDRESS is not set/g).length, 1);
    assert.ok(local.json.stages.every(({ worker }) => worker === null));
    assert.equal(pool.remote.bare.git('for-each-ref', `refs/pawl/work/${remote.id}`), '');
  });

  it('carry artifacts both ways, whole logs, and a prompt of megabytes', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`
agents: { counter: { protocol: stdin, command: [wc, -c] } }
stages:
  - id: make
    outputs: { text: string }
    run: |
      mkdir "$PAWL_ARTIFACTS/deep"; echo seed > "$PAWL_ARTIFACTS/deep/seed"
      { printf text=; head -c 3000000 /dev/zero | tr '\\0' x; } > "$PAWL_OUTPUT"
  - id: grow
    runs-on: ${queue}
    env: { FROM: "\${{ stages.make.artifacts }}" }
    outputs: { file: string }
    run: |
      { cat "$FROM/deep/seed"; echo grown; } > "$PAWL_ARTIFACTS/plant"; chmod +x "$PAWL_ARTIFACTS/plant"
      echo "file=$PAWL_ARTIFACTS/plant" > "$PAWL_OUTPUT"
      seq 1 20000; sleep 1; seq 20001 40000
  - id: count
    runs-on: ${queue}
    prompt: "\${{ stages.make.outputs.text }}"
  - id: use
    env: { FILE: "\${{ stages.grow.outputs.file }}" }
    run: test -x "$FILE"; cat "$FILE" > plant
`),
    );
    await pool.startWorker(p, queue);
    const run = await p.json(0, 'run');
    assert.equal(p.read('plant'), 'seed\ngrown\n');
    assert.ok(Number(run.stages[2].reply) > 3_000_000, run.stages[2].reply);
    const numbers = (await p.pawl('logs', '--stage', 'grow')).stdout.match(/^\d+$/gm);
    assert.deepEqual(
      numbers.map(Number),
      Array.from({ length: 40_000 }, (_, at) => at + 1),
    );
  });

  it('are held by the guard and by protect', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(
        `
version: 2
stages:
  - id: cheat
    runs-on: ${queue}
    protect: [rules.txt]
    retry: 2
    run: if [ "$PAWL_ATTEMPT" = 1 ]; then echo mine > rules.txt; else cp "$PAWL_FEEDBACK" told; echo true > test/a.test.sh; fi
    gate:
      - require: The test shall pass.
        run: sh test/a.test.sh
`,
        { 'rules.txt': 'theirs\n', 'test/a.test.sh': 'false\n' },
      ),
    );
    const worker = await pool.startWorker(p, queue);
    const { waiting } = await p.json(3, 'run');
    assert.deepEqual(
      waiting.map(({ kind, checks }) => [kind, checks.changes]),
      [['checks', [{ path: 'test/a.test.sh', kind: 'modified' }]]],
    );
    assert.equal(p.read('test/a.test.sh'), 'false\n');
    // What is left to do needs no worker.
    worker.child.kill('SIGKILL');
    await p.json(0, 'approve');
    assert.deepEqual([p.read('rules.txt'), p.read('test/a.test.sh')], ['theirs\n', 'true\n']);
    assert.match(p.read('told'), /changed protected files, which were put back: rules.txt/);
  });

  it('keep a group in one worktree, try a conflict again, and are rechecked on a worker', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(
        `
version: 2
stages:
  - id: each
    for-each: [a, b]
    parallel: 2
    runs-on: ${queue}
    retry: 2
    env: { NAME: "\${{ item }}" }
    stages:
      - { id: install, run: echo "$NAME" > ignored }
      - id: add
        run: cat ignored >> list
        gate:
          - require: The list shall have the name.
            run: trace "check \${WORKER:-here}"; grep -q "$NAME" list
`,
        { '.gitignore': 'ignored\n', list: '' },
      ),
    );
    const { label } = await pool.startWorker(p, queue);
    const run = await p.json(0, 'run');
    assert.deepEqual(p.read('list').split('\n').sort(), ['', 'a', 'b']);
    const attempts = run.stages.filter(({ parent }) => parent === 'each').map((stage) => stage.attempts);
    assert.deepEqual(attempts.sort(), [1, 2]);
    // Three gates, and a recheck of the first instance on the files of both.
    assert.deepEqual(p.trace, Array(4).fill(`check ${label}`));
  });

  it('answer steps and questions, and refuse a step that may run only once', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`
stages:
  - id: work
    runs-on: ${queue}
    run: |
      pawl step first -- sh -c 'trace first; echo one > one'
      pawl ask colour 'Which colour?' > colour
      pawl step --once send -- trace sent 2> refusal || true
`),
    );
    await pool.startWorker(p, queue);
    const { waiting } = await p.json(3, 'run');
    assert.equal(waiting[0].message, 'Which colour?');
    await p.json(0, 'answer', '-i', 'answer=green');
    assert.deepEqual([p.trace, p.read('one'), p.read('colour')], [['first'], 'one\n', 'green\n']);
    assert.match(p.read('refusal'), /Step send may run only once, which cannot hold on a worker/);
  });

  it('ask for permission, free their slot meanwhile, and go on in the same worktree', async () => {
    const queue = pool.newQueue();
    const risky = { run: 'cat ignored > kept', ask: true };
    const turns = [
      [{ cost: 0.25 }, { run: 'echo mine > ignored', kind: 'edit' }, risky],
      [risky, { say: 'Done.' }],
    ];
    const p = pool.connect(
      agentProject(
        { coder: { turns } },
        `
stages:
  - { id: ask, runs-on: ${queue}, prompt: Do it }
  - { id: first, needs: [], workspace: read, run: 'until test -e "$OUT/coder.heard"; do sleep 0.1; done' }
  - { id: other, needs: [first], runs-on: ${queue}, run: test ! -e ignored }
`,
        { '.gitignore': 'ignored\n' },
      ),
    );
    await pool.startWorker(p, queue);
    const waiting = await p.json(3, 'run');
    assert.deepEqual(statuses(waiting), { ask: 'waiting', first: 'passed', other: 'passed' });
    assert.equal(waiting.waiting[0].kind, 'permission');
    const run = await p.json(0, 'approve');
    assert.deepEqual([p.read('kept'), run.stages[0].reply, run.usage.cost], ['mine\n', 'Done.', 0.25]);
  });
});
