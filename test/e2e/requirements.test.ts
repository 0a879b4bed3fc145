import assert from 'node:assert/strict';
import { agentProject, prompts } from '../support/agent';
import { project } from '../support/project';
import { SPEC } from '../support/spec';

const rows = (stage) => stage.criteria.map(({ id, verdict, ref }) => `${id} ${verdict} ${ref?.file}`);

describe('refs', () => {
  it('get a verdict each from one run of their command', async () => {
    const p = project(
      `requirements: spec.md
stages:
  - id: a
    gate:
      - { ref: all, run: trace check }
      - { ref: 2.10, approve: true }`,
      { 'spec.md': SPEC },
    );
    const run = await p.json(3, 'run');
    assert.equal(run.stages[0].criteria.length, 13);
    assert.deepEqual(rows(run.stages[0]).slice(-2), ['2.10 passed spec.md', '2.10-2 pending spec.md']);
    assert.deepEqual([p.trace, run.waiting[0].message], [['check'], 'THE Ledger SHALL keep column 10']);
  });

  it('make an edit of a sentence a change of plan', async () => {
    const p = project('requirements: spec.md\nstages: [{ id: a, gate: [{ ref: all, run: test -f ok }] }]', {
      'spec.md': SPEC,
    });
    await p.json(1, 'run');
    p.write({ 'spec.md': SPEC.replace('a slip', 'nothing'), ok: '' });
    assert.match((await p.pawl('resume')).all, /--accept-changes/);
  });
});

describe("a stage's requirements", () => {
  const pipeline = (ref) => `stages:
  - id: specify
    run: cp draft.txt spec.md; echo path=spec.md > "$PAWL_OUTPUT"
    outputs: { path: string }
  - id: build
    requirements: \${{ stages.specify.outputs.path }}
    stages:
      - id: code
        run: trace work; echo '# Nothing' > spec.md; hold work
        gate: [{ ref: ${ref}, run: trace check }]`;

  it('are pinned when it starts, for the stages inside it too, and stay so across a kill', async () => {
    const p = project(pipeline(1), { 'draft.txt': SPEC });
    await p.killAt('work', 'run');
    const { stages } = await p.json(0, 'resume');
    assert.deepEqual(rows(stages[2]), ['1.1 passed spec.md', '1.2 passed spec.md']);
    assert.match(stages[2].criteria[0].text, /print a slip/);
  });

  it('stop it before any work when a ref is unknown, and are read again on a resume', async () => {
    const p = project(pipeline(1.3), { 'draft.txt': SPEC });
    p.release('work');
    assert.match((await p.json(1, 'run')).reason, /no criterion "1\.3"\. Did you mean "1\.1"/);
    assert.deepEqual(p.trace, []);
    p.write({ 'spec.md': SPEC.replace('beep\n', 'beep\n3. THE Desk SHALL close\n') });
    assert.match((await p.pawl('resume')).all, /No gate of build names 1\.1, 1\.2, 2\.1/);
    assert.deepEqual(p.trace, ['work', 'check']);
  });

  it('lend no verdict to the sentences of a file that takes their place', async () => {
    const grouped = (file) => `stages:
  - id: build
    requirements: ${file}
    stages:
      - { id: a, gate: [{ ref: 1.1, run: test -f old.md }] }
      - { id: b, gate: [{ ref: 1.1, approve: true }, { ref: 1.2, approve: true }] }`;
    const p = project(grouped('old.md'), { 'old.md': SPEC, 'new.md': SPEC.replace('a slip', 'nothing') });
    await p.json(3, 'run');
    await p.json(3, 'approve');
    p.write({ 'pipeline.yaml': grouped('new.md') });
    const { stages, waiting } = await p.json(3, 'resume', '--accept-changes');
    assert.deepEqual(stages.flatMap(rows), ['1.1 passed old.md', '1.1 pending new.md', '1.2 pending new.md']);
    assert.match(waiting[0].message, /print nothing/);
  });

  it('never let "all" pass on a file that holds none', async () => {
    const p = project(pipeline('all'), { 'draft.txt': '# To do\n' });
    assert.match((await p.json(1, 'run')).reason, /no acceptance criteria/);
  });

  it('are what its agent is told', async () => {
    const p = agentProject(
      { coder: { turns: [[{ say: 'Done.' }]] } },
      '\nstages: [{ id: a, prompt: Build it., requirements: spec.md, gate: [{ ref: 1.1, run: test -f spec.md }] }]',
    );
    await p.write({ 'spec.md': SPEC }).json(0, 'run');
    assert.match(prompts(p, 'coder')[0].text, /- 1\.1: WHEN a book is scanned/);
  });
});
