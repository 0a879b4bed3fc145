import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { pawl, until } from '../support/pawl';
import { Project, plainProject, project } from '../support/project';
import { useServer } from './client';

const FAILING = `name: demo
stages:
  - { id: one, run: touch one }
  - id: two
    gate:
      - { require: The fix shall exist., run: test -e fix }
checkpoint: { files: snapshot }
`;
const NIGHT = 'name: night\nworktree: true\nstages:\n  - { id: one, run: echo new > made.txt }\n';

const targetOf = (client, title) =>
  client.lenses.find(({ command }) => command.title === title).command.arguments[0];

describe('server: where runs work', () => {
  const open = useServer();

  for (const [where, make, place] of [
    ['a repository', project, 'fork of first in worktree pawl/second'],
    ['a plain folder', plainProject, 'fork of first in a worktree'],
  ]) {
    it(`follows the run of the files in front of you, in ${where}`, async () => {
      const p = make(FAILING);
      await p.json(1, 'run', '--id', 'first');
      const fork = await p.json(0, 'fork', '--before', 'two', '--id', 'second');
      assert.equal(/Its branch/.test((await p.pawl('status')).stdout), make === project);
      const client = await open(p);
      await client.shows(1, /^✗ Failed at two/);
      await client.shows(2, new RegExp(`^Elsewhere: . Paused · ${place} \\| Open Worktree$`));
      assert.equal(targetOf(client, 'Resume').run.id, 'first');
      assert.match((await client.diagnostics()).at(-1).message, /failed in run first/);
      const { uri } = client;
      assert.equal((await client.ask('pawl/graph', { uri })).run.run.id, 'first');
      assert.equal((await client.ask('pawl/stages', { uri }))[1].criteria[0].results[0].verdict, 'failed');
      const offers = await client.ask('pawl/offers', { command: 'pawl.resume' });
      assert.deepEqual(
        offers.map(({ target: { run }, latest }) => [run.id, run.place?.text, latest]),
        [
          ['second', place, false],
          ['first', undefined, true],
        ],
      );

      const worktree = new Project(fork.workspace);
      const there = await open(worktree);
      await there.shows(1, /^. Paused[^|]* \| Resume/);
      await there.shows(2, new RegExp(`^You are here: ${place} \\| The run reads the original$`));
      assert.equal(targetOf(there, 'The run reads the original').uri, uri);
      assert.ok((await there.diagnostics()).every(({ code }) => code !== 'failed-criterion'));
      worktree.write({ fix: '' });
      assert.equal((await worktree.json(0, 'resume', '--keep-files')).id, 'second');
      await there.shows(1, /^✓ Passed/);
      await client.shows(2, /^Elsewhere: ✓ Passed/);
      assert.match(client.row(1), /^✗ Failed at two/);
    });
  }

  it("leads to a night's run, and shows a merge and a deletion that were made in a terminal", async () => {
    const p = project(NIGHT);
    const client = await open(p);
    const run = await p.json(0, 'run', '--id', 'n');
    await client.shows(
      3,
      /^Elsewhere: ✓ Passed · in worktree pawl\/n \| Diff \| Merge Branch \| Copy Description$/,
    );
    assert.equal(client.row(1), 'Run | Graph');
    const target = targetOf(client, 'Merge Branch');
    p.git('merge', 'pawl/n');
    await client.shows(3, /^Elsewhere: ✓ Passed · merged into main · in worktree pawl\/n \| Open Worktree$/);

    rmSync(run.workspace, { recursive: true });
    assert.equal(await client.ask('pawl/runFolder', target), p.dir);
    p.git('worktree', 'prune');
    p.git('branch', '-d', 'pawl/n');
    assert.match((await client.ask('pawl/mergePlan', target)).reason, /already merged into main/);
    p.git('reset', '--hard', 'HEAD~');
    await client.shows(3, /branch deleted/);
    assert.match((await client.ask('pawl/mergePlan', target)).reason, /has been deleted/);
  });

  it('keeps a branch that is still to be merged in sight behind a later run', async () => {
    const p = project(NIGHT);
    await p.json(0, 'run', '--id', 'n');
    await p.json(0, 'run', '--id', 'day', '--no-worktree');
    const client = await open(p);
    await client.shows(1, /^✓ Passed/);
    await client.shows(3, /pawl\/n \| Diff \| Merge Branch/);
    const [view] = await until(() => client.ask('pawl/pipelines', {}));
    assert.match(view.here, /day$/);
  });

  it("keeps the runs of a person's own worktrees apart, also where one lies inside the checkout", async () => {
    const p = project(FAILING, { '.gitignore': 'trees\n', 'sub/file': '' });
    p.git('worktree', 'add', '-q', 'trees/side');
    const side = new Project(p.path('trees/side')).write({ fix: '' });
    await side.json(0, 'run', '--id', 'side');
    assert.equal((await p.json(2, 'status')).error.code, 'no-runs');
    await p.json(1, 'run', '--id', 'main');
    assert.equal((await side.json(0, 'status')).id, 'side');
    assert.equal((await pawl(new Project(p.path('sub')), 'status', '--json')).json.id, 'main');
    const [inMain, inSide] = [await open(p), await open(side)];
    await inMain.shows(1, /^✗ Failed/);
    await inSide.shows(1, /^✓ Passed/);
    assert.deepEqual([inMain.row(2), inSide.row(2)], ['', '']);
  });

  it('checks a gate with the inputs of the run on these files', async () => {
    const p = project(`inputs: { word: { type: string } }
stages:
  - id: say
    env: { WORD: "\${{ inputs.word }}" }
    run: echo "$WORD" > word
    gate:
      - { require: The word shall be the input., run: 'test "$(cat word)" = "$WORD"' }
`);
    await p.json(0, 'run', '-i', 'word=here');
    const there = await p.json(0, 'run', '-i', 'word=there', '--worktree');
    await p.json(0, 'check', 'say');
    await new Project(there.workspace).json(0, 'check', 'say');
  });
});
