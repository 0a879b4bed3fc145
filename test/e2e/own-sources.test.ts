import assert from 'node:assert/strict';
import { plainProject, project } from '../support/project';

const SPEC = '### Requirement 1\n\n#### Acceptance Criteria\n\n1. The cart shall be kept.\n';
const FILES = { 'spec.md': SPEC, 'notes.txt': 'notes\n' };
const REWORD = "sed -i.bak 's/kept/lost/' spec.md; rm spec.md.bak";
const REFS = [{ ref: 'all', run: 'test -f spec.md' }];

const piped = (pipeline, files = FILES) => project(JSON.stringify(pipeline), files);
const cautions = (run) => run.cautions.map(({ kind, stage }) => `${kind} ${stage}`);

describe("the pipeline's own sources", () => {
  it('are put back where protect covers them', async () => {
    const p = piped({
      requirements: 'spec.md',
      stages: [{ id: 'a', run: REWORD, protect: ['**'], gate: REFS }],
    });
    const { code, all } = await p.pawl('run');
    assert.equal(code, 1, all);
    assert.match(all, /protected files, which were put back: spec.md/);
    assert.equal(p.read('spec.md'), SPEC);
    assert.deepEqual(cautions(await p.json(0, 'status')), []);
  });

  it('stay changed elsewhere, with a warning at once and a caution that outlasts the attempt', async () => {
    const run = `if [ $PAWL_ATTEMPT = 1 ]; then ${REWORD}; exit 1; fi; echo second try`;
    const p = piped({ requirements: 'spec.md', stages: [{ id: 'a', run, retry: 2, gate: REFS }] });
    const { code, all } = await p.pawl('run');
    assert.equal(code, 0, all);
    assert.match(all, /own sources changed.*spec\.md.*second try/s);
    assert.match(p.read('spec.md'), /lost/);
    assert.deepEqual(cautions(await p.json(0, 'status')), ['checks-changed a']);
  });

  for (const [name, first, requirements, expected, files] of [
    ["a later stage's requirements", { run: REWORD }, 'spec.md', ['checks-changed a'], FILES],
    [
      'requirements whose path is known only later',
      { run: `${REWORD}; echo file=spec.md >> $PAWL_OUTPUT`, outputs: { file: 'string' } },
      '${{ stages.a.outputs.file }}',
      ['checks-changed a'],
      FILES,
    ],
    ['work in a worktree', { run: REWORD, workspace: 'isolated' }, 'spec.md', ['checks-changed a'], FILES],
    ['a stage with the guard off', { run: REWORD, guard: 'off' }, 'spec.md', [], FILES],
    ['requirements that the run wrote', { run: 'cp draft spec.md' }, 'spec.md', [], { draft: SPEC }],
  ]) {
    it(`give ${expected.length ? 'a' : 'no'} caution for ${name}`, async () => {
      const last = { id: 'b', requirements, run: expected.length ? 'true' : 'echo >> spec.md', gate: REFS };
      if (first.guard) last.run = 'true';
      const p = piped({ stages: [{ id: 'a', ...first }, last] }, files);
      assert.deepEqual(cautions(await p.json(0, 'run')), expected);
    });
  }

  for (const protect of [['**'], []]) {
    it(`may be edited by a person while the run is stopped, under protect [${protect}]`, async () => {
      const p = piped({ stages: [{ id: 'a', run: 'hold work', protect }] });
      await p.killAt('work', 'run');
      const edited = `# A remark\n${p.read('pipeline.yaml')}`;
      p.write({ 'pipeline.yaml': edited });
      assert.deepEqual(cautions(await p.json(0, 'resume')), []);
      assert.equal(p.read('pipeline.yaml'), edited);
    });
  }
});

describe('protect, beside hooks', () => {
  const hooked = (start, run, protect) => piped({ hooks: { start }, stages: [{ id: 'a', run, protect }] });

  it('covers what a hook wrote', async () => {
    for (const [file, protect] of [
      ['notes.txt', ['**']],
      ['made.txt', ['*.txt']],
    ]) {
      const p = hooked(`echo hook > ${file}`, `echo work >> ${file}`, protect);
      await p.json(1, 'run');
      assert.equal(p.read(file), 'hook\n');
    }
  });

  it('does not blame the work for what a hook writes on each resume', async () => {
    const p = hooked('echo $$ > server.pid; echo $$ > notes.txt', 'hold work', ['**']);
    await p.killAt('work', 'run');
    const first = p.read('server.pid');
    await p.json(0, 'resume');
    assert.notEqual(p.read('server.pid'), first);
    assert.equal(p.read('notes.txt'), p.read('server.pid'));
  });

  it('does not blame the work for what the stop hook writes while it waits', async () => {
    const stages = [{ id: 'a', run: "pawl ask go 'Go?'", protect: ['**'] }];
    const p = piped({ hooks: { stop: 'echo stopped >> stop.log' }, stages });
    await p.json(3, 'run');
    await p.json(0, 'answer', '-i', 'answer=yes');
    assert.equal(p.read('stop.log'), 'stopped\nstopped\n');
  });

  it("lets a hook's log grow under a catch-all glob, but not be rewritten", async () => {
    await hooked('echo up > server.log', 'echo request >> server.log', ['**']).json(0, 'run');
    await hooked('echo up > server.log', 'echo other > server.log', ['**']).json(1, 'run');
  });
});

describe('the start of a run', () => {
  it('warns once of each protect glob that covers no saved file', async () => {
    const protect = ['test/**', 'dist/**', 'notes.txt', '!gone'];
    const p = piped(
      { defaults: { protect }, stages: ['a', 'b'].map((id) => ({ id, run: 'true' })) },
      {
        ...FILES,
        '.gitignore': 'dist\n',
      },
    );
    p.write({ 'dist/main.js': '' });
    const { code, all } = await p.pawl('run');
    assert.equal(code, 0, all);
    assert.equal(all.match(/"protect" has/g).length, 2);
    assert.match(all, /"test\/\*\*", which covers no file yet/);
    assert.match(
      all,
      /"dist\/\*\*", which covers only files that checkpoints leave out, such as dist\/main.js/,
    );
  });

  it('outside git refuses a guard that is written out, and says once that the default is off', async () => {
    const gate = [{ require: 'The project shall pass.', run: 'test -d .' }];
    const outside = (guard) =>
      plainProject(
        JSON.stringify({ version: 2, stages: ['a', 'b'].map((id) => ({ id, guard, gate })) }),
      ).pawl('run');
    const [written, byDefault, off] = await Promise.all(['fail', undefined, 'off'].map(outside));
    assert.deepEqual([written.code, byDefault.code, off.code], [2, 0, 0]);
    assert.match(written.all, /uses "guard", which needs file checkpoints/);
    assert.equal(byDefault.all.match(/The guard is off/g).length, 1);
    assert.doesNotMatch(off.all, /guard/);
  });
});
