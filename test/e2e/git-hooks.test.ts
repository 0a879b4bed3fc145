import assert from 'node:assert/strict';
import { CLI, startProgram } from '../support/pawl';
import { Project, project } from '../support/project';
import { folder } from '../support/scratch';

const PIPELINE = `
isolation: { setup: git reset -q }
stages:
  - { id: look, cwd: sub, run: 'trace $(git diff --cached --name-only) at $(git rev-parse --show-prefix)' }
  - id: apart
    workspace: isolated
    run: 'git reset -q --hard; git read-tree --empty; trace $(env | grep -cE "^GIT_(DIR|INDEX_FILE|PREFIX|WORK_TREE)=")'
`;

/** Changes two files, and commits with a pre-commit hook that runs the pipeline. */
async function commit({ args, flags = '', linked = false }) {
  const main = project(PIPELINE, { a: '1', b: '1', 'sub/c': '1' });
  main.write({ '.git/hooks/pre-commit': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" run ${flags}\n` });
  main.executable('.git/hooks/pre-commit');
  const p = linked ? new Project(folder().dir) : main;
  if (linked) main.git('worktree', 'add', '-q', '-b', 'side', p.dir);
  p.write({ a: '2', b: '2' });
  if (args.length === 0) p.git('add', 'b');
  const done = await startProgram('git', ['commit', '-m', 'Mine', ...args], p, { ...process.env, ...p.env })
    .done;
  assert.equal(done.code, 0, done.all);
  assert.equal(p.git('ls-tree', '-r', '--name-only', 'HEAD'), 'a\nb\npipeline.yaml\nsub/c');
  return { trace: p.trace, committed: p.git('diff', '--name-only', 'HEAD~', 'HEAD').replace('\n', ' ') };
}

describe('a run that a pre-commit hook starts', () => {
  for (const [args, committed] of [
    [['-a'], 'a b'],
    [['a'], 'a'],
    [[], 'b'],
  ]) {
    for (const linked of [false, true]) {
      it(`shows the workspace, and no worktree, the index of "git commit ${args}"${linked ? ' in a linked worktree' : ''}`, async () => {
        assert.deepEqual(await commit({ args, linked }), { trace: [`${committed} at sub/`, '0'], committed });
      });
    }
  }

  it("has the repository's own index once it is detached, since the hook's is soon gone", async () => {
    const p = project('stages: [{ id: a, run: hold a; trace $(git ls-files) }]', { a: '1' });
    p.write({
      '.git/hooks/pre-commit': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" run --detach\n`,
      a: '2',
    });
    p.executable('.git/hooks/pre-commit');
    const done = await startProgram('git', ['commit', '-am', 'Mine'], p, { ...process.env, ...p.env }).done;
    assert.equal(done.code, 0, done.all);
    await p.held('a');
    p.release('a');
    await p.pawl('logs', '-f');
    assert.deepEqual(p.trace, ['a pipeline.yaml']);
  });

  it("keeps that index from the run's own worktree", async () => {
    assert.deepEqual(await commit({ args: ['-a'], flags: '--worktree', linked: true }), {
      trace: ['at sub/', '0'],
      committed: 'a b',
    });
  });
});
