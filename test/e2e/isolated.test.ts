import assert from 'node:assert/strict';
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { project, statuses } from '../support/project';

const isolated = (id, rest) => `\n  - { id: ${id}, needs: [], workspace: isolated, ${rest} }`;
const worktrees = (p) => p.git('worktree', 'list').split('\n').length - 1;

describe('isolated stages', () => {
  it('work at the same time, each in a worktree where git works, and all their changes land', async () => {
    const p = project(
      `
stages:
  - id: edit
    for-each: [1, 3, 5, 7]
    parallel: 4
    workspace: isolated
    env: { N: '\${{ item }}' }
    run: |
      test "$(git status --porcelain)" = '?? draft'
      sed "$N s/.*/edited/" lines > new; mv new lines; touch "file-$N"; hold "$N"
`,
      { lines: '1\n2\n3\n4\n5\n6\n7\n' },
    ).write({ draft: 'not committed' });
    const owner = p.start('run');
    for (const name of ['1', '3', '5', '7']) await p.held(name);
    assert.equal(p.git('status', '--porcelain'), '?? draft');
    for (const name of ['1', '3', '5', '7']) p.release(name);
    assert.equal((await owner.done).code, 0, owner.output.stdout);
    assert.equal(p.read('lines'), 'edited\n2\nedited\n4\nedited\n6\nedited\n');
    assert.ok([1, 3, 5, 7].every((n) => p.has(`file-${n}`)));
    assert.equal(worktrees(p), 0);
  });

  it('that edit one line end with a conflict, a retry and both changes', async () => {
    const edit = (id) =>
      isolated(id, `retry: 2, run: 'echo "$(cat line) ${id}" > line; cat "$PAWL_FEEDBACK" >> "$OUT/told"'`);
    const p = project(`stages:${edit('a')}${edit('b')}`, { line: 'start\n' });
    const run = await p.json(0, 'run');
    assert.match(p.read('line'), /^start (a b|b a)\n$/);
    assert.deepEqual(run.stages.map(({ attempts }) => attempts).sort(), [1, 2]);
    assert.match(p.out.read('told'), /conflict with ones that were made meanwhile, in line/);
  });

  it('leave no trace when they fail, and their work can still be seen', async () => {
    const p = project(`stages:${isolated('bad', 'run: echo junk > junk, gate: [{ run: test -f fix }]')}`);
    await p.json(1, 'run');
    assert.deepEqual([p.git('status', '--porcelain'), worktrees(p)], ['', 0]);
    assert.match((await p.pawl('diff', '--stage', 'bad')).stdout, /^\+junk$/m);
  });

  it("see a person's fix on a resume, and keep their own work", async () => {
    const p = project(
      `stages:${isolated('a', 'run: trace work; touch made, gate: [{ run: test -f fix -a -f made }]')}`,
    );
    await p.json(1, 'run');
    await p.write({ fix: '' }).json(0, 'resume');
    assert.deepEqual([p.trace, p.has('made')], [['work'], true]);
  });

  it('start from the last checkpoint, not from what a writer has half done', async () => {
    const p = project(`
stages:
  - { id: writer, run: 'touch half; hold writer; exit 1', on-fail: continue }
  - { id: wait, needs: [], workspace: isolated, run: 'until [ -e "$OUT/writer.held" ]; do sleep 0.02; done' }
  - { id: late, workspace: isolated, run: 'test ! -e half; touch landed; hold late' }
`);
    const owner = p.start('run', '--json');
    await p.held('late');
    for (const name of ['late', 'writer']) p.release(name);
    assert.deepEqual(statuses((await owner.done).json), { writer: 'failed', wait: 'passed', late: 'passed' });
    assert.deepEqual([p.has('half'), p.has('landed')], [false, true]);
  });

  it('are resumed after a kill, in a worktree that is rebuilt if it has gone', async () => {
    const p = project(`
stages:
  - id: a
    workspace: isolated
    run: |
      pwd > "$OUT/folder"
      pawl step one -- sh -c 'trace one; echo one >> log'
      echo half >> log; hold here
`);
    await p.killAt('here', 'run');
    rmSync(p.out.read('folder').trim(), { recursive: true });
    await p.json(0, 'resume');
    assert.deepEqual([p.trace, p.read('log'), worktrees(p)], [['one'], 'one\nhalf\n', 0]);
  });

  it('wait for approval with their changes kept apart', async () => {
    const p = project(
      `stages:${isolated('a', 'run: touch a, gate: [{ approve: true }]')}${isolated('b', 'run: touch b, gate: [{ approve: true }]')}`,
    );
    await p.json(3, 'run');
    await p.json(3, 'approve', '--stage', 'b');
    assert.deepEqual([p.has('a'), p.has('b')], [false, true]);
    await p.json(1, 'reject', '-m', 'No');
    assert.equal(p.has('a'), false);
  });

  it('each get a worktree of their own again after a rewind', async () => {
    const waiting = (id) => isolated(id, `run: touch ${id}, gate: [{ approve: true }, { run: ls > ${id} }]`);
    const p = project(`stages:${waiting('a')}${waiting('b')}${waiting('c')}`);
    await p.json(3, 'run');
    await p.json(3, 'approve', '--stage', 'c');
    await p.json(0, 'rewind', '--to', (await p.json(0, 'history')).checkpoints.at(-1).id);
    await p.json(3, 'resume');
    await p.json(3, 'approve', '--stage', 'a');
    await p.json(0, 'approve');
    assert.deepEqual([p.read('a'), p.read('b')], ['a\npipeline.yaml\n', 'b\npipeline.yaml\n']);
  });

  it('may be a whole group, which lands at once', async () => {
    const p = project(`
stages:
  - id: feature
    workspace: isolated
    stages:
      - { id: one, run: echo 1 > one }
      - { id: two, run: cp one two; hold here }
`);
    await p.killAt('here', 'run');
    assert.equal(p.has('one'), false);
    await p.json(0, 'resume');
    assert.equal(p.read('two'), '1\n');
  });

  it('are given links, copies and set-up, none of which is merged back', async () => {
    const p = project(
      `
isolation: { link: [deps], copy: [.env], setup: 'cat .env > generated' }
stages:${isolated('a', `run: 'test -L deps; cat deps/lib generated > result; echo changed > .env'`)}`,
      { '.gitignore': 'deps/\n.env\n' },
    ).write({ 'deps/lib': 'lib\n', '.env': 'env\n' });
    await p.json(0, 'run');
    assert.deepEqual(
      [p.git('status', '--porcelain'), p.read('result'), p.read('.env')],
      ['?? result', 'lib\nenv\n', 'env\n'],
    );
    assert.ok(lstatSync(p.path('deps')).isDirectory() && p.has('deps/lib'));
  });

  it('stop with the cause when set-up fails', async () => {
    const p = project(
      `isolation: { setup: 'echo no network; exit 7' }\nstages:${isolated('a', 'run: trace ran')}`,
    );
    assert.match((await p.json(1, 'run')).reason, /exited with code 7.\nno network/);
    assert.deepEqual([p.trace, worktrees(p)], [[], 0]);
  });
});

describe('run --worktree', () => {
  const WORKING = `
isolation: { setup: trace setup }
stages:
  - { id: a, run: 'cp draft a; git add a; git commit -qm A' }
  - { id: b, run: 'touch b; git add b; git commit -qm B; hold here' }
`;

  it("starts from the user's files and leaves them alone, and its branch moves with restores", async () => {
    const p = project(WORKING).write({ draft: 'mine' });
    await p.killAt('here', 'run', '--worktree', '--id', 'w');
    const run = await p.write({ draft: 'edited since' }).json(0, 'resume');
    assert.deepEqual(
      [p.git('log', '--format=%s', 'pawl/w'), p.git('show', 'pawl/w:a')],
      ['B\nA\nFirst', 'mine'],
    );
    assert.deepEqual(
      [p.git('status', '--porcelain'), p.git('log', '--format=%s'), p.trace],
      ['?? draft', 'First', ['setup']],
    );
    await p.json(0, 'rewind', '--before', 'b');
    assert.equal(p.git('log', '--format=%s', 'pawl/w'), 'A\nFirst');
    assert.deepEqual([existsSync(`${run.workspace}/a`), existsSync(`${run.workspace}/b`)], [true, false]);
  });

  it('runs beside other runs, in a worktree that none shares', async () => {
    const p = project('stages: [{ id: a, run: hold "$PAWL_RUN_ID" }]');
    const owners = [['plain'], ['x', '--worktree'], ['y', '--worktree']].map((args) =>
      p.start('run', '--json', '--id', ...args),
    );
    for (const id of ['plain', 'x', 'y']) await p.held(id);
    for (const id of ['plain', 'x', 'y']) p.release(id);
    const runs = await Promise.all(owners.map(({ done }) => done));
    assert.equal(new Set(runs.map(({ json }) => json.workspace)).size, 3);
  });
});
