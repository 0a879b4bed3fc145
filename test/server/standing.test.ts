// What the editor asks before it tells of a run, or acts on one.
import assert from 'node:assert/strict';
import { held } from '../extension/support/held';
import { pawl, startPawl, until } from '../support/pawl';
import { repository } from '../support/scratch';
import { useServer } from './client';

const json = async (scratch, ...args) => (await pawl(scratch, ...args, '--json')).json;

const FAILING = `stages:
  - { id: one, run: date +%N > one.txt }
  - { id: two, run: exit 1 }
`;

describe('server: how a run stands', () => {
  const open = useServer();

  it('tells one ending from the next, and from a rewind, a fork and a removal', async () => {
    const scratch = repository({ 'pipeline.yaml': FAILING });
    const run = await json(scratch, 'run', '--id', 'a');
    const client = await open(scratch);
    const standing = (of = run) => client.ask('pawl/standing', { run: of });
    const first = await standing();
    assert.deepEqual([first.summary.status, first.rewound], ['failed', false]);
    assert.match(first.label, /^Failed at two/);

    await pawl(scratch, 'resume');
    const second = await standing();
    assert.ok(second.takenUp > first.takenUp);
    for (const stage of ['one', 'two'])
      assert.equal((await standing(await json(scratch, 'fork', 'a', '--before', stage))).rewound, true);
    await pawl(scratch, 'rewind', 'a', '--before', 'one');
    const third = await standing();
    assert.ok(third.rewound && third.takenUp > second.takenUp);
    await pawl(scratch, 'resume', 'a', '--until', 'one');
    assert.equal((await standing()).rewound, false);

    await pawl(scratch, 'gc', '--remove', 'a');
    assert.equal(await standing(), null);
    await pawl(scratch, 'run', '--id', 'a');
    assert.equal(await standing(), null);
  });

  it('names the run that has worked on the same files since', async () => {
    const scratch = repository({ 'pipeline.yaml': FAILING });
    const superseders = async (...runs) => {
      const client = await open(scratch);
      const found = await Promise.all(runs.map((run) => client.ask('pawl/superseder', { run })));
      return found.map((target) => target?.run.id);
    };
    const old = await json(scratch, 'run', '--id', 'old', '--until', 'one');
    const apart = await json(scratch, 'run', '--id', 'apart', '--worktree');
    assert.deepEqual(await superseders(old, apart), [undefined, undefined]);

    const newer = await json(scratch, 'run', '--id', 'newer');
    await pawl(scratch, 'cancel', 'old');
    assert.deepEqual(await superseders(old, apart, newer), ['newer', undefined, undefined]);

    await pawl(scratch, 'resume', 'old', '--keep-files');
    assert.deepEqual(await superseders(old, newer), [undefined, 'old']);
  });

  it('offers Tell Agent only while an agent works, and Redo only on what has ended in a run at rest', async () => {
    const [command, agent, once] = [held(), held(), held()];
    const scratch = repository({
      'pipeline.yaml': `agents:
  coder: { protocol: stdin, command: [sh, -c, "${agent.script}"] }
  sender: { protocol: stdin, command: [sh, -c, "${once.script}"] }
stages:
  - { id: lint, run: "${command.script}; test -e .git/mended", on-fail: continue }
  - { id: write, agent: coder, prompt: Write it. }
  - { id: send, agent: sender, prompt: Send it., effect: once }
  - { id: never, if: "false", run: "true" }
  - { id: sure, gate: [{ expect: "true" }] }
`,
    });
    const client = await open(scratch);
    const steering = () =>
      client.lenses.flatMap(({ command: { command, arguments: [target] = [] } }) =>
        /tell|redo/.test(command) ? `${command} ${target.stage ?? ''}`.trim() : [],
      );
    const offered = async (command) => (await client.ask('pawl/offers', { command })).length;
    const { done } = startPawl(scratch, ['run', '--id', 'a']);
    await client.shows(5, /Running/);
    assert.deepEqual([steering(), await offered('pawl.tell')], [[], 0]);

    command.release();
    await client.shows(6, /Running.* \| Tell agent/);
    assert.deepEqual(steering(), ['pawl.tell write']);
    assert.deepEqual([await offered('pawl.tell'), await offered('pawl.redoFailed')], [1, 0]);

    agent.release();
    await once.owner();
    await until(() => /Running/.test(client.row(7)) && steering().length === 0);
    once.release();
    await done;
    await client.shows(1, /Redo Failed/);
    const redoable = ['lint', 'write', 'send', 'sure'].map((id) => `pawl.redo ${id}`);
    assert.deepEqual(steering(), ['pawl.redoFailed', ...redoable]);
    const { stages } = await client.ask('pawl/runChoices', { run: await json(scratch, 'status') });
    const having = (key) => stages.filter((stage) => stage[key]).map(({ id }) => id);
    assert.deepEqual([having('passedOver'), having('readsNotes').includes('sure')], [['lint'], false]);

    scratch.write({ '.git/mended': '' });
    await pawl(scratch, 'resume', '--failed');
    await client.shows(1, /Passed.* 4 of 5/);
    assert.equal(await offered('pawl.redoFailed'), 0);
  });
});
