import assert from 'node:assert/strict';
import { hasTerminal, KEYS, onTerminal } from '../cli/terminal';
import { project } from '../support/project';

/** The heading and the rows of the files that `status` shows for an approval. */
async function review(p) {
  const { stdout } = await p.pawl('status');
  return /^Files to approve.*?(?=\n\n)/ms
    .exec(stdout)[0]
    .split('\n')
    .map((line) => line.trim().replace(/ +/g, ' '));
}

describe('what an approver is shown', () => {
  it('is all work since the last approval, as the files are now', async () => {
    const p = project(`stages:
  - { id: a, run: echo a > a; echo gone > gone }
  - { id: first, gate: [{ run: echo log > log }, { approve: One? }, { approve: Two? }] }
  - { id: again, gate: [{ approve: Again? }] }
  - { id: b, run: echo b > b }
  - { id: last, gate: [{ approve: Last? }] }
`);
    await p.json(3, 'run');
    const start = 'Files to approve at first, changed since the run started';
    assert.deepEqual(await review(p), [start, 'added a', 'added gone', 'added log']);
    await p.json(3, 'approve');
    assert.deepEqual(await review(p), [start, 'added a', 'added gone', 'added log']);
    await p.json(3, 'approve');
    assert.deepEqual(await review(p), [
      'Files to approve at again, changed since first was approved',
      'None',
    ]);
    await p.json(3, 'approve');
    p.write({ a: 'edited\n' });
    assert.deepEqual((await review(p)).slice(1), [
      'modified a',
      'added b',
      'Edited while the run waited: a.',
    ]);
  });

  it('has the work around a worktree, and nothing that its set-up wrote', async () => {
    const p = project(`isolation: { setup: touch set-up }
stages:
  - { id: a, run: touch a }
  - { id: apart, workspace: isolated, run: touch b, gate: [{ approve: Merge? }] }
  - { id: last, gate: [{ approve: Last? }] }
`);
    await p.json(3, 'run');
    assert.deepEqual((await review(p)).slice(1), ['added a', 'added b']);
    await p.json(3, 'approve');
    assert.deepEqual((await review(p)).slice(1), ['added a', 'added b']);
  });

  it('is shown again at the prompt, if a file changes before they approve', async function () {
    if (!hasTerminal) this.skip();
    const p = project('stages:\n  - { id: a, run: echo a > a, gate: [{ approve: Good? }] }\n');
    const session = onTerminal(p, ['run'], { rows: 60 });
    const approve = () => session.type(KEYS.down + KEYS.down + KEYS.enter);
    await session.shows(/Show the diff/);
    p.write({ late: 'unseen\n' });
    approve();
    await session.shows(/nothing was approved.*Edited while the run waited: late.*Show the diff/s);
    approve();
    await session.shows(/Run \S+ passed/);
    await session.exit;
  });

  describe('of a file that a stage has come to ignore', () => {
    let p = null;
    before(async () => {
      p = project(`stages:
  - { id: write, run: echo KEY=hid''den > .env; echo shown > app.js }
  - { id: ignore, run: echo .env > .gitignore }
  - { id: ask, gate: [{ approve: Go on? }] }
`);
      await p.json(3, 'run');
    });

    it('is its name alone, in status and in every diff', async () => {
      assert.match((await review(p)).at(-1), /content is not shown: \.env\./);
      for (const scope of [[], ['--stage', 'write']]) {
        const { stdout, stderr } = await p.pawl('diff', ...scope);
        assert.match(stdout, /^\+shown$/m);
        assert.doesNotMatch(stdout, /KEY|b\/\.env/);
        assert.match(stderr, /content is not shown: \.env\./);
      }
      assert.equal((await p.json(0, 'diff')).changes[0].path, '.env');
    });

    it('is its name alone at the prompt, whose diff has an edit', async function () {
      if (!hasTerminal) this.skip();
      p.write({ 'app.js': 'edited\n' });
      const session = onTerminal(p, ['resume'], { rows: 60 });
      await session.shows(/Changed files, since the run started.*Show the diff/s);
      session.type(KEYS.enter);
      await session.shows(/\+edited.*Leave it waiting/s);
      session.type(KEYS.ctrlC);
      await session.exit;
      assert.doesNotMatch(session.text(), /KEY=/);
    });
  });
});
