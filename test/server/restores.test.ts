import assert from 'node:assert/strict';
import { held } from '../extension/support/held';
import { pawl, startPawl, until } from '../support/pawl';
import { repository } from '../support/scratch';
import { clonesOnDisk } from '../support/shared';
import { useServer } from './client';

const RETRY = 'retry: { attempts: 3, files: restore }';

describe("server: a run's restores", () => {
  const open = useServer();

  async function started(stages) {
    const scratch = repository({ 'pipeline.yaml': `stages:\n${stages}\n`, 'notes.md': 'old\n' });
    const run = (await pawl(scratch, 'run', '--json')).json;
    const client = await open(scratch);
    const restores = () => client.ask('pawl/restores', { run, after: 0 });
    const undoing = ({ checkpoint }) => client.ask('pawl/undoing', { run, checkpoint });
    /** The one restore that a person is told of, with the text that its Undo gives the notes. */
    async function told() {
      const found = (await restores()).filter(({ commanded, edited }) => commanded || edited.length > 0);
      assert.equal(found.length, 1, JSON.stringify(found));
      const { to } = await undoing(found[0]);
      const text = atob(await client.ask('pawl/file', { dir: run.dir, tree: to, path: 'notes.md' }));
      return { ...found[0], text };
    }
    return { scratch, run, client, restores, undoing, told };
  }

  for (const [stage, command] of [
    [`run: echo work > notes.md, ${RETRY}, gate: [{ approve: Good? }]`, ['reject', '-m', 'No']],
    ['run: echo work > notes.md, gate: [{ approve: Good? }]', ['approve']],
    ['ask: Ready?', ['answer', '-i', 'answer=yes']],
    ['run: echo work > notes.md; false, effect: once', ['resolve', '--redo']],
  ]) {
    it(`include the edit that "${command[0]} --restore" takes away`, async () => {
      const { scratch, told } = await started(`  - { id: a, ${stage} }`);
      // Only a resume puts a failed effect in doubt.
      if (command[0] === 'resolve') await pawl(scratch, 'resume');
      scratch.write({ 'notes.md': 'mine\n' });
      await pawl(scratch, ...command, '--restore');
      const { paths, text, folder } = await told();
      assert.deepEqual([paths, text, folder], [['notes.md'], 'mine\n', scratch.dir]);
    });
  }

  it('are known while the run goes on, and say what an undo would replace', async () => {
    const work = held();
    const { scratch, client, undoing, told } = await started(`  - id: a
    run: 'if test -e .git/again; then ${work.script}; echo second > notes.md; fi; touch .git/again new'
    ${RETRY}
    gate: [{ approve: Good? }]`);
    scratch.write({ 'notes.md': 'mine\n', new: 'mine too\n' });
    const owner = startPawl(scratch, ['reject', '-m', 'No', '--restore']);
    try {
      await work.owner();
      await until(async () => (await client.ask('pawl/pipelines', {}))[0].runs[0].restored);
      const { changes, rewritten } = await undoing(await told());
      assert.deepEqual(changes, [
        { path: 'new', kind: 'added', mode: '100644' },
        { path: 'notes.md', kind: 'modified', mode: '100644' },
      ]);
      assert.deepEqual(rewritten, []);
    } finally {
      work.release();
    }
    await owner.done;
    scratch.write({ new: 'newer\n' });
    const { rewritten, unsaved } = await undoing(await told());
    assert.deepEqual([rewritten, unsaved], [['new', 'notes.md'], ['new']]);
  });

  it("are nobody's concern where a retry only undoes its own work", async () => {
    const { restores } = await started(`  - { id: a, run: echo work > notes.md; false, ${RETRY} }`);
    const found = (await restores()).map(({ commanded, edited }) => [commanded, edited]);
    assert.deepEqual(found, [
      [false, []],
      [false, []],
    ]);
  });

  const REJECTED = `  - { id: a, run: echo work > notes.md, ${RETRY}, gate: [{ approve: Good? }] }`;

  it('are not those of the run that it was forked from', async () => {
    const { scratch, client, restores } = await started(REJECTED);
    await pawl(scratch, 'reject', '-m', 'No');
    const fork = (await pawl(scratch, 'fork', '--before', 'a', '--json')).json;
    assert.equal((await restores()).length, 1);
    assert.deepEqual(await client.ask('pawl/restores', { run: fork, after: 0 }), []);
  });

  it("are, for a run that is brought here, only the one that took this clone's edit", async () => {
    const { there, here } = clonesOnDisk(`stages:\n${REJECTED}\n`, { 'notes.md': 'old\n' });
    await there.json(3, 'run', '--id', 'n', '--remote', 'origin');
    await there.json(3, 'reject', '-m', 'No');
    await here.pawl('reject', 'n', '-m', 'Still no', '--no-resume', '--remote', 'origin');
    here.write({ 'notes.md': 'mine\n' });
    const run = await here.json(3, 'resume', 'n', '--restore', '--remote', 'origin');
    const client = await open(here);
    const found = await client.ask('pawl/restores', { run, after: 0 });
    assert.deepEqual(
      found.map(({ cause, commanded }) => [cause, commanded]),
      [
        ['load', true],
        ['retry', false],
      ],
    );
    const { to, unsaved } = await client.ask('pawl/undoing', { run, checkpoint: found[0].checkpoint });
    assert.deepEqual(unsaved, []);
    assert.equal(atob(await client.ask('pawl/file', { dir: run.dir, tree: to, path: 'notes.md' })), 'mine\n');
  });

  it('name an edit that a later retry undoes', async () => {
    const { scratch, restores } = await started(`  - id: group
    ${RETRY}
    stages:
      - { id: write, run: echo work > notes.md }
      - { id: ask, ask: Ready? }
      - { id: fail, run: 'false' }`);
    scratch.write({ 'notes.md': 'mine\n' });
    await pawl(scratch, 'answer', '-i', 'answer=yes');
    const [{ commanded, edited }] = await restores();
    assert.deepEqual([commanded, edited], [false, ['notes.md']]);
  });
});
