import assert from 'node:assert/strict';
import { project } from '../support/project';
import { folder, Scratch } from '../support/scratch';

const WRITE = 'mkdir -p dist; echo source > dist/keep';
const WAYS = {
  'a rule that it removes': `sed -i.old /dist/d .gitignore; ${WRITE}`,
  'a .gitignore that it deletes': `rm .gitignore; ${WRITE}`,
  'git add --force': `${WRITE}; git add --force dist/keep`,
  'a commit': `${WRITE}; git add --force dist/keep; git commit -qm Keep`,
};

function withIgnored(top, stages) {
  const p = project(`${top}\nstages:\n${stages}`, { '.gitignore': 'dist\n*.old\n' });
  p.env.XDG_STATE_HOME = folder().dir;
  return p;
}
const isolated = (run) => `  - id: a\n    workspace: isolated\n    run: pwd > "$OUT/where"; ${run}\n`;

describe('a file that git ignored when the run started, and would now commit', () => {
  for (const [way, run] of Object.entries(WAYS))
    it(`fails an isolated stage, and outlasts gc: ${way}`, async () => {
      const p = withIgnored('', isolated(run));
      assert.match((await p.json(1, 'run', '--id', 'r')).reason, /git would now commit dist\/keep\./);
      await p.json(0, 'gc', '--remove', 'r');
      assert.equal(new Scratch(p.out.read('where').trim()).read('dist/keep'), 'source\n');
    });

  for (const flags of [[], ['--worktree']])
    it(`is named once as missing from the branch: run ${flags}`, async () => {
      const p = withIgnored(
        'checkpoint: { files: commit }',
        `  - id: a\n    run: ${WAYS['a rule that it removes']}\n  - { id: b, run: echo b > b }\n`,
      );
      const { code, all } = await p.pawl('run', ...flags);
      assert.equal(code, 0, all);
      assert.equal(all.match(/branch lacks dist\/keep,/g)?.length, 1, all);
    });

  it('is merged if checkpoint.include names it', async () => {
    const p = withIgnored('checkpoint: { include: [dist] }', isolated(WAYS['a rule that it removes']));
    await p.json(0, 'run');
    assert.equal(p.read('dist/keep'), 'source\n');
  });

  it('is not held against work that did not write it', async () => {
    const p = withIgnored(
      `isolation: { setup: "${WRITE}" }`,
      `  - { id: first, run: rm .gitignore }\n${isolated('echo a > a')}`,
    );
    await p.json(0, 'run');
    assert.ok(p.has('a'));
  });

  it('is not one that is still ignored, by a .gitignore that the worktree lacks', async () => {
    const p = withIgnored('', isolated(`${WRITE}; mkdir cache; echo x > cache/x; echo a > a`));
    await p.write({ 'cache/.gitignore': '*\n' }).json(0, 'run');
    assert.ok(p.has('a'));
  });
});
