import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { held } from '../extension/support/held';
import { pawl, startPawl, until } from '../support/pawl';
import { folder, repository, Scratch } from '../support/scratch';
import { useServer } from './client';

const PUBLISHING = `stages:
  - { id: write, run: echo draft > notes.md }
  - { id: ask, gate: [{ run: echo log > check.log }, { approve: Publish? }] }
  - { id: publish, run: cp notes.md published.md }
`;

describe('server: a review', () => {
  const open = useServer();

  /** Reviews and approves the run's first request, as the extension does. */
  async function reviewer(scratch, run) {
    const client = await open(scratch);
    const [request] = run.waiting;
    return {
      review: (seen) => client.ask('pawl/review', { run, request, seen }),
      approve: async (files, ...flags) =>
        (await pawl(scratch, 'approve', run.id, '--json', '--request', `${request.id}@${files}`, ...flags))
          .json,
      read: async ({ folder, now }, path) =>
        atob(await client.ask('pawl/file', { dir: run.dir, tree: now, path, folder })),
    };
  }
  const paths = ({ changes }) => changes.map(({ path }) => path);

  for (const flags of [[], ['--worktree']]) {
    it(`is of all the work, and of the only files that an approval passes on ${flags}`, async () => {
      const scratch = repository({ 'pipeline.yaml': PUBLISHING, 'old.txt': 'old\n' });
      const run = (await pawl(scratch, 'run', '--json', ...flags)).json;
      const files = new Scratch(run.workspace);
      const { review, approve, read } = await reviewer(scratch, run);
      let seen = await review();
      assert.deepEqual([paths(seen), seen.notes], [['check.log', 'notes.md'], '']);

      for (const [path, change] of Object.entries({
        'notes.md': () => files.write({ 'notes.md': 'mine\n' }),
        link: () => symlinkSync('old.txt', files.path('link')),
        'old.txt': () => rmSync(files.path('old.txt')),
      })) {
        change();
        assert.equal((await approve(seen.now)).error.code, 'files-unseen');
        seen = await review(seen);
        assert.ok(seen.notes.includes(`Changed since your last review: ${path}.`), seen.notes);
      }
      assert.deepEqual([await read(seen, 'notes.md'), await read(seen, 'link')], ['mine\n', 'old.txt']);
      assert.equal((await approve('unedited', '--keep-files')).error.code, 'files-unseen');
      assert.equal((await approve(seen.now, '--no-resume')).error.code, 'usage');
      assert.ok(!files.has('published.md'));
      assert.equal((await approve(seen.now)).status, 'passed');
      assert.equal(files.read('published.md'), 'mine\n');
    });
  }

  it('holds in the worktree of an isolated stage, while the run is running', async () => {
    const work = held();
    const scratch = repository({
      'pipeline.yaml': `stages:
  - { id: apart, workspace: isolated, run: echo draft > notes.md, gate: [{ approve: Merge? }] }
  - { id: other, needs: [], workspace: isolated, run: '${work.script}' }
`,
    });
    const owner = startPawl(scratch, ['run', '--jobs', '2']);
    try {
      const run = await until(async () => {
        const { json } = await pawl(scratch, 'status', '--json');
        return json.waiting?.length > 0 && json;
      });
      const { review, approve } = await reviewer(scratch, run);
      const first = await review();
      new Scratch(first.folder).write({ 'notes.md': 'mine\n' });
      assert.equal((await approve(first.now)).error.code, 'files-unseen');
      assert.equal((await approve((await review()).now)).status, 'running');
    } finally {
      work.release();
    }
    assert.equal((await owner.done).code, 0);
    assert.equal(scratch.read('notes.md'), 'mine\n');
  });

  it('has all the run for a second sign-off, and needs none for files that nobody edited', async () => {
    const scratch = repository({
      'pipeline.yaml': `stages:
  - { id: one, run: touch a, gate: [{ approve: One? }] }
  - { id: two, gate: [{ approve: Two? }] }
`,
    });
    const first = await reviewer(scratch, (await pawl(scratch, 'run', '--json')).json);
    const second = await (await reviewer(scratch, await first.approve('unedited'))).review();
    assert.deepEqual([second.whole, paths(second)], [true, ['a']]);
  });

  it('names the stages that failed, whose work the files lack', async () => {
    const scratch = repository({
      'pipeline.yaml': `stages:
  - { id: port, for-each: [a, b], on-fail: continue, run: [test, a, =, "\${{ item }}"] }
  - { id: ask, run: touch made, gate: [{ approve: Is it all there? }] }
`,
    });
    const { review } = await reviewer(scratch, (await pawl(scratch, 'run', '--json')).json);
    assert.equal((await review()).notes, 'Is it all there?\n\nStages that failed: port[b].\n');
  });

  it('of changed checks has only those and any edits, with what fails without the change', async () => {
    const scratch = repository({
      'tests/check.sh': 'seq 30; echo "FAIL total"; echo "The total is wrong"; seq 30; exit 1\n',
      'pipeline.yaml': `version: 2
stages:
  - id: fix
    run: echo true > tests/check.sh; echo code > app.txt
    gate: [{ id: total, require: The total shall be right., run: sh tests/check.sh }]
`,
    });
    const { review, approve, read } = await reviewer(scratch, (await pawl(scratch, 'run', '--json')).json);
    const first = await review();
    assert.deepEqual(paths(first), ['tests/check.sh']);
    assert.match(
      first.notes,
      /^What fails without.*\n- Criterion total: "The total shall be right\.".*…\n {4}FAIL total\n {4}The total is wrong\n.* 18\n {4}…$/ms,
    );

    scratch.write({ 'tests/check.sh': 'exit 0\n', 'mine.txt': '' });
    assert.equal((await approve(first.now)).error.code, 'files-unseen');
    const second = await review(first);
    assert.deepEqual(paths(second), ['mine.txt', 'tests/check.sh']);
    assert.equal(await read(second, 'tests/check.sh'), 'exit 0\n');
    assert.equal((await approve(second.now)).status, 'passed');
  });

  for (const [where, make] of Object.entries({
    'outside git': () => folder({ 'pipeline.yaml': PUBLISHING }),
    'with "files: none"': () => repository({ 'pipeline.yaml': `checkpoint: { files: none }\n${PUBLISHING}` }),
  })) {
    it(`is not offered ${where}, where nothing claims files and a rewind moves only stages`, async () => {
      const scratch = make();
      const run = (await pawl(scratch, 'run', '--json')).json;
      const client = await open(scratch);
      for (const command of ['pawl.review', 'pawl.diff', 'pawl.fork'])
        assert.deepEqual(await client.ask('pawl/offers', { command }), []);
      assert.equal((await (await reviewer(scratch, run)).approve('unedited')).status, 'passed');

      const { all } = await pawl(scratch, 'rewind', '--before', 'write');
      assert.match(all, /only its stages move/);
      assert.doesNotMatch(all + (await pawl(scratch, 'history')).all, /rescue|restored| diff /i);
      const { hasFiles, checkpoints } = await client.ask('pawl/runChoices', { run });
      const { label, commands } = checkpoints.at(-1);
      assert.deepEqual([hasFiles, label, commands], [false, 'Before a rewind', ['pawl.rewind']]);
      assert.ok(scratch.has('published.md'));
    });
  }
});
