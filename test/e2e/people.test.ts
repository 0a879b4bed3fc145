import assert from 'node:assert/strict';
import { RunFollower } from '../../runtime/reading/runs';
import { until } from '../support/pawl';
import { plainProject, project, statuses } from '../support/project';

const reviewed = (attempts) => `
stages:
  - id: write
    retry: ${attempts}
    run: trace work; cat "$PAWL_FEEDBACK" > draft
    gate:
      - require: The draft shall exist.
        run: trace check; test -f draft
      - require: The draft shall be polite.
        approve: true
  - { id: publish, run: trace publish }
`;

describe('an approval', () => {
  it('leaves a run with no terminal waiting, with the command to type', async () => {
    const p = project(reviewed(1));
    const { code, all } = await p.pawl('run');
    const { id, waiting } = await p.json(0, 'status');
    assert.equal(code, 3);
    assert.match(all, new RegExp(` approve ${id}`));
    assert.deepEqual(
      waiting.map(({ stage, kind, message }) => [stage, kind, message]),
      [['write', 'approval', 'The draft shall be polite.']],
    );
    assert.deepEqual((await p.json(3, 'resume')).waiting, waiting);
  });

  it('continues the run, which no reader sees as failed or interrupted on the way', async () => {
    const p = project(reviewed(1));
    const follower = new RunFollower((await p.json(3, 'run')).dir);
    const seen = new Set();
    const approval = p.json(0, 'approve', '--by', 'reviewer', '-m', 'Fine');
    await until(() => seen.add(follower.read().status).has('passed'));
    assert.deepEqual(
      [...seen].filter((status) => !['waiting', 'running', 'passed'].includes(status)),
      [],
    );
    const { verdict, by, message } = (await approval).stages[0].criteria[1];
    assert.deepEqual([verdict, by, message], ['passed', 'reviewer', 'Fine']);
    assert.deepEqual(p.trace, ['work', 'check', 'publish']);
  });

  it('only records with --no-resume', async () => {
    const p = project(reviewed(1));
    await p.json(3, 'run');
    assert.equal((await p.pawl('approve', '--no-resume', '--json')).json.status, 'paused');
    assert.deepEqual(p.trace, ['work', 'check']);
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['work', 'check', 'publish']);
  });

  it('does not pass files that broke a check while the run waited', async () => {
    const p = project(reviewed(1));
    await p.json(3, 'run');
    p.git('clean', '-f');
    assert.deepEqual(statuses(await p.json(1, 'approve', '--keep-files')), {
      write: 'failed',
      publish: 'pending',
    });
  });

  it('is not voided by what the recheck writes', async () => {
    const p = project(
      'stages: [{ id: a, gate: [{ run: "trace check; echo x >> report" }, { approve: true }] }]',
    );
    await p.json(3, 'run');
    await p.write({ edit: '' }).json(0, 'approve');
    assert.deepEqual(p.trace, ['check', 'check']);
  });

  it('is always followed by the checks where nothing can tell whether files changed', async () => {
    const p = plainProject(reviewed(1));
    await p.json(3, 'run');
    await p.json(0, 'approve');
    assert.deepEqual(p.trace, ['work', 'check', 'check', 'publish']);
  });

  it("is refused from the run's own stages", async () => {
    const p = project('stages: [{ id: a, gate: [{ approve: true }] }]');
    const { id } = await p.json(3, 'run');
    p.env.PAWL_RUN_ID = id;
    assert.equal((await p.json(2, 'approve')).error.code, 'own-run');
  });
});

describe('a rejection', () => {
  it('is feedback for the next attempt, which is checked before anyone is asked', async () => {
    const p = project(reviewed(2));
    const [first] = (await p.json(3, 'run')).waiting;
    await p.json(3, 'reject', '-m', 'Say please', '--by', 'reviewer');
    assert.match(p.read('draft'), /The draft shall be polite.\nRejected by reviewer: Say please/);
    assert.deepEqual(p.trace, ['work', 'check', 'work', 'check']);
    const { error } = await p.json(2, 'approve', '--request', first.id);
    assert.match(error.message, /already rejected by reviewer/);
  });

  it('gives way to a new request once a person has changed the files', async () => {
    const p = project(reviewed(1));
    await p.json(3, 'run');
    await p.json(1, 'reject', '-m', 'No');
    assert.equal((await p.write({ draft: 'Please' }).json(3, 'resume')).stages[0].attempts, 1);
    assert.equal(p.read('draft'), 'Please');
  });

  it('and an approval at the same moment are one decision and one refusal', async () => {
    const p = project(reviewed(2));
    const { id, waiting } = await p.json(3, 'run');
    const target = [id, '--request', waiting[0].id];
    const [approve, reject] = await Promise.all([
      p.pawl('approve', ...target),
      p.pawl('reject', ...target, '-m', 'No'),
    ]);
    assert.ok(['0 2', '2 3'].includes(`${approve.code} ${reject.code}`), approve.all + reject.all);
    assert.match(approve.all + reject.all, /was already (approved|rejected) by/);
  });
});

describe('a question', () => {
  const ASKING = `
stages:
  - id: choose
    ask: How many?
    retry: 2
    outputs: { count: number, colour: { enum: [red, blue], default: red } }
    gate: [{ expect: outputs.count > 0 }]
  - { id: use, run: [trace, '\${{ stages.choose.outputs.count }}', '\${{ stages.choose.outputs.colour }}'] }
`;

  it("has typed answers, which are the stage's outputs", async () => {
    const p = project(ASKING);
    assert.equal((await p.json(3, 'run')).waiting[0].kind, 'question');
    assert.match((await p.json(2, 'answer', '-i', 'count=lots')).error.message, /count/);
    await p.json(2, 'approve');
    await p.json(0, 'answer', '-i', 'count=3');
    assert.deepEqual(p.trace, ['3 red']);
  });
});
