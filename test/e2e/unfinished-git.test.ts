import assert from 'node:assert/strict';
import { project } from '../support/project';
import { Scratch } from '../support/scratch';

const DIVERGE =
  'git checkout -qb x; echo 1 >> f; git commit -qam 1; echo 3 >> f; git commit -qam 3; git checkout -q -; echo 2 >> f; git commit -qam 2';

describe("an operation that work leaves half done in the run's worktree", () => {
  const operations = [
    'git rebase x',
    'git rebase --apply x',
    'git format-patch --stdout ..x | git am',
    'git cherry-pick ..x',
  ];
  for (const operation of operations)
    it(`goes with a restore: ${operation}`, async () => {
      const p = project(`stages: [{ id: a, on-fail: continue, run: '${DIVERGE}; ${operation}' }]`, {
        f: '0\n',
      });
      const { workspace } = await p.json(0, 'run', '--id', 'r', '--worktree');
      assert.match(new Scratch(workspace).git('status'), /^On branch pawl\/r\nnothing to commit/);
    });

  it('stays if a stage passed with it, for the next to finish', async () => {
    const p = project(
      `stages:
  - { id: a, run: '${DIVERGE}; ! git rebase x' }
  - id: b
    retry: { attempts: 2, files: restore }
    run: echo both > f; test $PAWL_ATTEMPT = 2; git add f; GIT_EDITOR=true git rebase --continue`,
      { f: '0\n' },
    );
    await p.json(0, 'run', '--id', 'r', '--worktree');
    assert.equal(p.git('show', 'pawl/r:f'), 'both');
  });
});
