// Repositories that keep their refs in a reftable, which needs a newer git than many systems have.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fromConda } from '../support/conda';
import { describeGitUse } from '../support/git-use';
import { Project, project } from '../support/project';
import { folder } from '../support/scratch';

process.env.PATH = `${join(fromConda('git'), 'bin')}${delimiter}${process.env.PATH}`;
appendFileSync(process.env.GIT_CONFIG_GLOBAL, '[init]\ndefaultRefFormat = reftable\n');

describe('a reftable repository', () => {
  for (const flags of [[], ['--worktree']]) {
    it(`serves each command that touches a ref, after "run ${flags}"`, async () => {
      const p = project(`
checkpoint: { files: commit }
stages: [{ id: a, run: touch a }, { id: b, workspace: isolated, run: touch b }]`);
      assert.equal(p.git('rev-parse', '--show-ref-format'), 'reftable');
      const log = (where, id) => where.git('log', '--format=%s', `pawl/${id}`);
      await p.json(0, 'run', '--id', 'r', ...flags);
      await p.json(0, 'fork', 'r', '--before', 'b', '--id', 'f');
      await p.json(0, 'resume', 'f');
      await p.json(0, 'rewind', 'r', '--before', 'b');
      assert.deepEqual([log(p, 'r'), log(p, 'f')], ['a\nFirst', 'b\na\nFirst']);

      await p.json(0, 'export', 'r', p.out.path('bundle'));
      const clone = new Project(folder().dir);
      clone.git('clone', '-q', p.dir, '.');
      await clone.json(0, 'load', p.out.path('bundle'));
      await clone.json(0, 'resume', 'r');
      assert.equal(log(clone, 'r'), 'b\na\nFirst');

      for (const id of ['f', 'r']) await p.json(0, 'gc', '--remove', id);
      assert.equal(p.git('worktree', 'list').split('\n').length, 1);
      p.git('fsck', '--strict');
    });
  }

  it('may have no commit yet', async () => {
    const p = new Project(
      folder({ 'pipeline.yaml': 'checkpoint: { files: commit }\nstages: [{ id: a, run: touch a }]' }).dir,
    );
    p.git('init', '-q');
    await p.json(0, 'run', '--id', 'r', '--worktree');
    assert.equal(p.git('log', '--format=%s', 'pawl/r'), 'a');
    await p.json(0, 'rewind', '--before', 'a');
    assert.equal(p.git('for-each-ref', 'refs/heads'), '');
  });

  describeGitUse();
});
