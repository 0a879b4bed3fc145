import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Project, plainProject, project } from '../support/project';
import { folder } from '../support/scratch';

const LEDGER = `
checkpoint: { files: commit, message: 'Finish \${{ stage.path }}' }
stages:
  - { id: add, run: 'echo one > one; rm old' }
  - { id: idle, run: 'true' }
  - { id: lost, run: 'touch junk; exit 1', on-fail: continue }
  - id: two
    workspace: isolated
    run: echo two > two
    checkpoint: { message: "-m $(two)\\n\\nWith a body" }
`;

const subjects = (p, branch = 'pawl/r') => p.git('log', '--format=%s', branch).split('\n');

describe('checkpoint.files: commit', () => {
  it("is one commit for each passed stage that changed files, without the user's own changes", async () => {
    const p = project(LEDGER, { old: '', mine: 'a' }).write({ mine: 'staged' });
    p.git('add', 'mine');
    const index = readFileSync(p.path('.git/index'));
    assert.equal((await p.json(0, 'run', '--id', 'r')).branch, 'pawl/r');
    assert.deepEqual(subjects(p), ['-m $(two)', 'Finish add', 'First']);
    assert.equal(p.git('diff', '--name-status', '--no-renames', 'main', 'pawl/r'), 'D\told\nA\tone\nA\ttwo');
    assert.deepEqual([subjects(p, 'main'), readFileSync(p.path('.git/index'))], [['First'], index]);
    p.git('fsck', '--strict');
  });

  for (const command of ['commit-tree', 'update-ref']) {
    it(`makes no second commit, and asks nothing, after a kill just after git ${command}`, async () => {
      const p = project(LEDGER, { old: '' });
      const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
      const script = `#!/bin/sh
"${git}" "$@" || exit
case " $* " in *" ${command} "*) if [ -e "$PWD/one" ] && mkdir "$OUT/killed" 2>/dev/null; then kill -9 $PPID; fi;; esac
`;
      p.out.write({ 'bin/git': script }).executable('bin/git');
      assert.equal((await p.pawl('run', '--id', 'r')).signal, 'SIGKILL');
      await p.json(0, 'resume');
      assert.deepEqual(subjects(p), ['-m $(two)', 'Finish add', 'First']);
    });
  }

  it('takes back the commits that a rewind or a clean retry undoes', async () => {
    const p = project(`
checkpoint: { files: commit }
stages:
  - id: group
    retry: { attempts: 2, files: restore }
    stages:
      - { id: write, run: 'echo x >> log' }
      - { id: test, run: 'test -s "$PAWL_FEEDBACK"' }
  - { id: last, name: Tidy up, run: touch last }
`);
    await p.json(0, 'run', '--id', 'r');
    assert.deepEqual(subjects(p), ['last: Tidy up', 'group/write', 'First']);
    await p.json(0, 'rewind', '--before', 'last');
    assert.deepEqual(subjects(p), ['group/write', 'First']);
  });

  it("commits as git would: from a subfolder, with the repository's line endings, and with no first commit", async () => {
    const p = new Project(
      folder({
        'sub/pipeline.yaml':
          'checkpoint: { files: commit }\nstages: [{ id: a, run: printf "x\\r\\n" > text }]',
      }).dir,
    );
    p.git('init', '-q');
    p.git('config', 'core.autocrlf', 'true');
    await p.json(0, 'run', 'sub/pipeline.yaml', '--id', 'r');
    assert.deepEqual(
      [subjects(p), p.git('cat-file', '-s', 'pawl/r:sub/text'), p.read('sub/text')],
      [['a'], '2', 'x\r\n'],
    );
  });

  it('leaves its worktree clean with --worktree, whatever the work committed', async () => {
    const p = project(`
checkpoint: { files: commit }
stages:
  - { id: a, run: 'touch a; git add a; git commit -qm Own; touch b' }
  - { id: check, run: 'test -z "$(git status --porcelain)"' }
`);
    await p.json(0, 'run', '--id', 'r', '--worktree');
    assert.deepEqual([subjects(p), p.has('a')], [['a', 'First'], false]);
  });

  it('never moves a branch that a person has taken up, or one that was there before', async () => {
    const p = project(
      'checkpoint: { files: commit }\nstages: [{ id: wait, ask: Go? }, { id: a, run: touch a }]',
    );
    p.git('branch', 'pawl/taken');
    assert.equal((await p.json(2, 'run', '--id', 'taken')).error.code, 'branch-taken');
    await p.json(3, 'run', '--id', 'r');
    p.git('checkout', '-q', 'pawl/r');
    assert.match(
      (await p.pawl('answer', '-i', 'answer=Yes')).all,
      /left as it is, because it is checked out/,
    );
    assert.deepEqual(subjects(p), ['First']);
  });

  it('is refused outside a repository', async () => {
    assert.equal((await plainProject(LEDGER).json(2, 'run')).error.code, 'needs-repository');
  });
});
