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
    it(`is on the branch, with what later stages do to it: run ${flags}`, async () => {
      const p = withIgnored(
        'checkpoint: { files: commit }',
        `  - { id: force, run: ${WAYS['a commit']}; touch dist/other }
  - { id: failed, on-fail: continue, run: touch x.old; git add -f x.old; false }
  - { id: edit, run: echo more >> dist/keep }
  - { id: untrack, run: git rm -q --cached local; echo local >> .gitignore; echo secret > local }
  - { id: release, run: sed -i.old /dist/d .gitignore; echo secret >> local }
  - { id: remove, run: rm dist/other }\n`,
      );
      await p
        .write({ local: '' })
        .commit()
        .json(0, 'run', '--id', 'r', ...flags);
      const log = p.git('log', '-5', '--reverse', '--format=%s', '--name-status', 'pawl/r');
      assert.equal(
        log.replace(/\s+/g, ' '),
        'force A dist/keep edit M dist/keep untrack M .gitignore D local release M .gitignore A dist/other remove D dist/other',
      );
      assert.equal(p.git('show', 'pawl/r:dist/keep'), 'source\nmore');
    });

  it("stays off the branch, and is named once, if it is a person's", async () => {
    const p = withIgnored(
      'checkpoint: { files: commit }',
      `  - { id: a, run: ${WAYS['a .gitignore that it deletes']} }\n  - { id: b, run: echo b > b }\n`,
    );
    const { all } = await p.write({ 'dist/secret': 'secret' }).pawl('run', '--id', 'r');
    assert.equal(all.match(/branch lacks dist\/secret,/g)?.length, 1, all);
    assert.equal(p.git('ls-tree', '-r', '--name-only', 'pawl/r', 'dist'), 'dist/keep');
  });

  it('is committed as the work left it, after a wait and gc', async () => {
    const p = withIgnored(
      'checkpoint: { files: commit }',
      `  - { id: a, run: ${WAYS['git add --force']}, gate: [{ require: It shall do., approve: true }] }\n`,
    );
    await p.json(3, 'run', '--id', 'r');
    await p.write({ 'dist/keep': '' }).json(0, 'gc');
    await p.json(0, 'approve');
    assert.equal(p.git('show', 'pawl/r:dist/keep'), 'source');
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
