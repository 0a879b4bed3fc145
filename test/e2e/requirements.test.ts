import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { agentProject, prompts } from '../support/agent';
import { project } from '../support/project';
import { DOOR, SPEC } from '../support/spec';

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

describe('requirements in several files', () => {
  const FILES = { 'change/specs/door/spec.md': DOOR, 'change/specs/gate/spec.md': DOOR, 'desk.md': SPEC };
  const gate = "gate: [{ ref: [door.opening, gate.opening.夜間の来客, desk.1.1], run: 'true' }]";

  for (const [place, pipeline] of [
    ['the pipeline', `requirements: [change, desk.md]\nstages: [{ id: a, ${gate} }]`],
    ['a stage', `stages: [{ id: a, requirements: [change, desk.md], ${gate} }]`],
  ]) {
    it(`of ${place} are each reported under their own file`, async () => {
      const p = project(pipeline, FILES);
      assert.deepEqual(rows((await p.json(0, 'run')).stages[0]), [
        'door.opening.requirement passed change/specs/door/spec.md',
        'door.opening.a-guest-rings passed change/specs/door/spec.md',
        'door.opening.夜間の来客 passed change/specs/door/spec.md',
        'gate.opening.夜間の来客 passed change/specs/gate/spec.md',
        'desk.1.1 passed desk.md',
      ]);
      const { requirements } = await p.json(0, 'report');
      assert.deepEqual([...new Set(requirements.map(({ ref }) => ref.file))], Object.keys(FILES));
      assert.equal(requirements.length, 18);
    });
  }

  for (const work of ['rm -r change/specs/gate', 'echo more >> change/specs/gate/spec.md']) {
    it(`caution against earlier work that does "${work}"`, async () => {
      const later = "{ id: b, requirements: change, gate: [{ ref: all, run: 'true' }] }";
      const p = project(`stages: [{ id: a, run: ${work} }, ${later}]`, FILES);
      const { cautions } = await p.json(0, 'run');
      assert.deepEqual(
        cautions.map(({ kind, stage }) => `${kind} ${stage}`),
        ['checks-changed a'],
      );
    });
  }

  it("are the base's too in `check --base`, when a file of the folder has been deleted", async () => {
    const p = project("requirements: change\nstages: [{ id: a, gate: [{ ref: all, run: 'true' }] }]", FILES);
    rmSync(p.path('change/specs/gate'), { recursive: true });
    const { all } = await p.pawl('check', '--all', '--base', 'HEAD');
    assert.match(all, /own sources changed:\s+change\/specs\/gate\/spec\.md/);
  });

  for (const [version, ids] of [
    [1, ['1']],
    [2, ['opening.requirement', 'opening.a-guest-rings', 'opening.夜間の来客']],
  ]) {
    it(`are read by a stage as version ${version} reads one file`, async () => {
      const stages = "stages: [{ id: a, requirements: spec.md, gate: [{ ref: all, run: 'true' }] }]";
      const p = project(`version: ${version}\n${stages}`, { 'spec.md': DOOR });
      const { all } = await p.pawl('run');
      assert.equal(/not read at spec\.md:7, spec\.md:12/.test(all), version === 1, all);
      assert.deepEqual(
        (await p.json(0, 'status')).stages[0].criteria.map(({ id }) => id),
        ids,
      );
    });
  }
});
