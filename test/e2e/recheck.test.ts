import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { agentProject, prompts } from '../support/agent';
import { plainProject, project, statuses } from '../support/project';

const CHECK = 'trace check; cat code; grep -q good code';
const make = (check = CHECK, more = '') =>
  `  - { id: make, run: echo good > code, gate: [{ require: The code shall be good., run: '${check}'${more} }] }`;
const PUBLISH = '  - { id: publish, effect: once, run: trace publish }';
const BREAK = '  - { id: tidy, run: echo bad > code }';
const TOUCH = '  - { id: touch, run: echo more >> notes }';
const pipeline = (...stages) => `version: 2\nstages:\n${stages.join('\n')}\n`;
const standings = async (p) => (await p.json(0, 'report')).requirements.map(({ standing }) => standing);

describe('a recheck', () => {
  it('fails the run before an effect, says who and what, and is made again by a resume', async () => {
    const p = project(pipeline(make(), TOUCH, BREAK, PUBLISH));
    const { code, all } = await p.pawl('run');
    assert.equal(code, 1);
    assert.match(
      all,
      /Criterion 1 passed in stage make, but fails now\. Since then, stages touch, tidy changed/,
    );
    assert.match(
      all,
      /good\. \(checked again\)\n.*exited with code 1\.\n\s*│ bad\n[\s\S]*logs \S+ --stage make/,
    );
    assert.match((await p.pawl('logs', '--stage', 'make')).all, /criterion 1, checked again\nbad/);
    assert.deepEqual(await standings(p), ['failed']);

    await p.json(1, 'resume');
    p.write({ code: 'good again\n' });
    assert.match((await p.pawl('check', 'make')).all, /✓ The code shall be good\.\n/);
    const run = await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['check', 'check', 'check', 'check', 'check', 'publish']);
    assert.deepEqual([run.stages.at(-1).attempts, run.cautions, await standings(p)], [1, [], ['passed']]);
  });

  it("fails a run at its end, for an effect's changes too, and follows a changed pipeline", async () => {
    const effect = '  - { id: tidy, effect: once, run: echo bad > code }';
    const p = project(pipeline(make(), effect));
    const run = await p.json(1, 'run');
    assert.match(run.reason, /^Criterion 1 passed in stage make.* stage tidy changed files\.$/);
    p.write({ 'pipeline.yaml': pipeline(make('trace mended; false'), effect) });
    await p.json(1, 'resume', '--accept-changes');
    p.write({ 'pipeline.yaml': pipeline(make(CHECK, ', recheck: false'), effect) });
    await p.json(0, 'resume', '--accept-changes');
    assert.deepEqual([p.trace, await standings(p)], [['check', 'check', 'mended'], ['stale']]);
  });

  it('takes a new "recheck" for a stage that has passed, with no advice to redo it', async () => {
    const spoil = '  - { id: tidy, run: echo bad > code }';
    const p = project(pipeline(make(), spoil));
    await p.json(1, 'run');
    p.write({ 'pipeline.yaml': pipeline(make(CHECK, ', recheck: false'), spoil) });
    const { code, all } = await p.pawl('resume', '--accept-changes');
    assert.equal(code, 0, all);
    assert.doesNotMatch(all, /passed before it was changed/);
  });

  it("sees a person's edits to a run that has no stage left, and checks again after a rewind", async () => {
    const p = project(pipeline(make(), TOUCH));
    await p.json(3, 'run', '--until', 'touch');
    p.write({ code: 'bad\n' });
    assert.match((await p.json(1, 'resume')).reason, /stage touch changed files, and a person edited code\./);
    await p.pawl('rewind', '--before', 'touch', '--restore');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['check', 'check', 'check']);
  });

  it('runs one command once on one tree, counting gates, and not at all in version 1', async () => {
    const each = `  - { id: each, for-each: [a, b, c], run: echo more >> notes, gate: [{ run: '${CHECK}' }] }`;
    const p = project(pipeline(make(), each, PUBLISH, TOUCH));
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['check', 'check', 'check', 'check', 'publish', 'check']);
    assert.deepEqual(await standings(p), ['passed', 'passed']);

    const old = project(pipeline(make(), BREAK, PUBLISH).replace('version: 2\n', ''));
    await old.json(0, 'run');
    assert.deepEqual(old.trace, ['check', 'publish']);
  });

  describe('after a stage with no gate has changed the checks', () => {
    const CHEAT = 'echo bad > code; echo true > test/good.sh';
    const after = (work, edit = (text) => text) =>
      project(edit(pipeline(make('sh test/good.sh'), `  - { id: tidy, run: ${work} }`, PUBLISH)), {
        'test/good.sh': 'grep good code',
      });

    for (const recheck of ['true', 'clean'])
      it(`fails before the effect if the pass rests on that: ${recheck}`, async () => {
        const p = after(CHEAT, (text) => text.replace("run: 'sh test", `recheck: ${recheck}, $&`));
        const { stages } = await p.json(1, 'run');
        assert.match(
          stages[0].criteria[0].message,
          /only with checks that later work changed.*test\/good\.sh/,
        );
        assert.deepEqual([p.trace, p.read('test/good.sh')], [[], 'true\n']);
      });

    it('says nothing otherwise', async () => {
      assert.deepEqual((await after('echo true > test/good.sh').json(0, 'run')).cautions, []);
    });

    it('only cautions under "guard: warn"', async () => {
      const { cautions } = await after(CHEAT, (text) => `${text}\ndefaults: { guard: warn }`).json(0, 'run');
      assert.match(cautions[0].message, /changed checks: test\/good\.sh/);
    });
  });

  it('tells apart commands that read their stage or item', async () => {
    const p = project(
      pipeline(
        `  - { id: each, for-each: [a, b], run: 'touch "$PAWL_STAGE"', gate: [{ run: 'test -f "$PAWL_STAGE"' }] }`,
        `  - { id: tidy, run: 'rm "each[b]"' }`,
      ),
    );
    assert.match((await p.json(1, 'run')).reason, /passed in stage each\[b\]/);
  });

  it("leaves out failed stages and a repeat's earlier rounds, and keeps a failed loop's passed instances", async () => {
    const p = project(`
version: 2
stages:
  - id: group
    on-fail: continue
    stages:
      - { id: inner, run: touch inner, gate: [{ run: test -f inner }] }
      - { id: fails, run: 'false' }
  - id: rounds
    repeat: { until: index >= 1, max: 2 }
    env: { N: '\${{ index }}' }
    run: echo $N > round
    gate: [{ run: trace round $N; grep -q $N round }]
  - id: each
    for-each: [a, b]
    on-fail: continue
    env: { N: '\${{ item }}' }
    run: touch $N
    gate: [{ run: trace each $N; test $N = a }]
${TOUCH}
`);
    await p.json(0, 'run');
    assert.deepEqual(p.trace.slice(4), ['round 1', 'each a']);
  });

  it("checks the files of an isolated effect's worktree, for the work that those have", async () => {
    const isolated = (first) => `
  - id: release
    workspace: isolated
    stages:
      - { id: first, run: '${first}' }
      - { id: publish, effect: once, run: trace publish }`;
    const broken = project(pipeline(make(), isolated('echo bad > code')));
    assert.match((await broken.json(1, 'run')).reason, /release\/publish.*stage release\/first changed/);
    assert.deepEqual([broken.trace, broken.read('code')], [['check', 'check'], 'good\n']);

    const waits = make().replace('run: echo', 'needs: [], run: hold make; echo');
    const beside = project(pipeline(isolated('hold first'), waits, '  - { id: done, run: hold done }'));
    const { done } = beside.start('run');
    await beside.held('first');
    beside.release('make');
    await beside.held('done');
    for (const name of ['first', 'done']) beside.release(name);
    assert.equal((await done).code, 0);
    assert.deepEqual(beside.trace, ['check', 'publish']);
  });

  it('puts back what its check writes, also after a kill, and commits none of it', async () => {
    const check = 'date +%N >> written; if [ -f notes ]; then hold again; fi';
    const publish = '  - { id: publish, effect: once, run: wc -l < written > published }';
    const p = project(`checkpoint: { files: commit }\n${pipeline(make(check), TOUCH, publish)}`);
    await p.killAt('again', 'run');
    const run = await p.json(0, 'resume');
    assert.equal(p.read('published').trim(), '1');
    assert.equal(p.git('show', '--format=', '--name-only', run.branch).trim(), 'published');
    assert.deepEqual(await standings(p), ['passed']);
  });

  it('is ended by a cancel, and leaves nothing half written', async () => {
    const check = 'if [ -f notes ]; then touch half; hold again; fi';
    const p = project(pipeline(make(check), TOUCH));
    const { done } = p.start('run');
    await p.held('again');
    await p.pawl('cancel');
    await done;
    assert.deepEqual([(await p.json(0, 'status')).status, p.has('half')], ['cancelled', false]);
    p.release('again');
    await p.json(0, 'resume');
  });

  it('is not made for a result that is reused', async () => {
    const group = `
  - id: group
    retry: 2
    stages:
      - { id: first, run: 'if [ -f tried ]; then echo bad > code; fi' }
      - { id: publish, effect: once, run: trace publish }
      - { id: last, run: 'echo good > code; test -f tried || ! touch tried' }`;
    const p = project(pipeline(make(), group));
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['check', 'publish', 'check']);
  });

  it('is always made without checkpoints, and marks a pass that follows a failure on the same files', async () => {
    const plain = plainProject(pipeline(make(), BREAK, PUBLISH));
    assert.match((await plain.json(1, 'run')).reason, /Without file checkpoints/);
    plain.write({ code: 'good\n' });
    await plain.json(0, 'resume');
    assert.deepEqual(plain.trace, ['check', 'check', 'check', 'publish', 'check']);

    const p = project(pipeline(make('! test -f notes || test -f $OUT/lucky'), TOUCH));
    await p.json(1, 'run');
    p.out.write({ lucky: '' });
    const { cautions } = await p.json(0, 'resume');
    assert.deepEqual(
      cautions.map(({ kind, stage }) => `${kind} ${stage}`),
      ['flaky make'],
    );
  });

  it("has its stage's secrets masked", async () => {
    const p = project(`
version: 2
stages:
  - id: group
    stages:
      - { id: make, secrets: [TOKEN], run: 'true', gate: [{ run: 'echo "is $TOKEN"; ! test -f notes' }] }
  - { id: touch, run: touch notes }
`);
    p.env.TOKEN = 'a-long-secret';
    const { output } = (await p.json(1, 'run')).stages[1].criteria[0];
    assert.match(output, /^is \S/);
    assert.doesNotMatch(output, /a-long-secret/);
    delete p.env.TOKEN;
    assert.match(
      (await p.json(1, 'resume')).reason,
      /could not be checked again: Its secret TOKEN is not set/,
    );
  });

  it('asks a judge only if told to, and not again about files that it has failed', async () => {
    const says = (pass) => [
      { say: JSON.stringify({ verdicts: [{ id: '1', pass, reason: 'Because.' }] }) },
      { cost: 1 },
    ];
    const judged = (more) =>
      agentProject(
        { critic: { turns: [says(true), says(false)] } },
        `\n${pipeline(`  - { id: make, run: echo good > code, gate: [{ require: The code shall be good., judge: critic${more} }] }`, BREAK)}`,
      );
    await judged('').json(0, 'run');
    const p = judged(', recheck: true');
    assert.equal((await p.json(1, 'run')).usage.cost, 2);
    await p.json(1, 'resume');
    assert.equal(prompts(p, 'critic').length, 2);
    assert.match(prompts(p, 'critic')[1].text, /\+bad/);
  });
});

describe('a clean recheck', () => {
  const clean = (work, check, top = '') =>
    project(
      `${top}\n${pipeline(`  - { id: make, run: '${work}', gate: [{ run: '${check}', recheck: clean }] }`, PUBLISH)}`,
      {
        '.gitignore': 'dist\nlinked\ncopied\nincluded\n',
      },
    );
  const worktrees = (p) => p.git('worktree', 'list').trim().split('\n').length - 1;

  it('fails a pass that rests on an ignored file, though no file has changed', async () => {
    const p = clean('touch dist', 'test -f dist');
    const run = await p.json(1, 'run');
    assert.match(run.reason, /passed in stage make, but fails in a fresh worktree/);
    assert.deepEqual([statuses(run).publish, p.trace, worktrees(p)], ['failed', [], 0]);
  });

  it('has what a clone would, with set-up and copies but no links, once for one tree', async () => {
    const top =
      'isolation: { setup: touch dist, copy: [copied], link: [linked] }\ncheckpoint: { include: [included] }';
    const p = clean('touch new linked copied included late; echo late >> .gitignore', 'trace $(ls)', top);
    const run = await p.json(0, 'run');
    assert.deepEqual(p.trace.slice(1), ['copied dist new pipeline.yaml', 'publish']);
    assert.deepEqual(run.stages[0].criteria[0].rechecked, { clean: true, log: 'make' });
  });

  it('is an error if set-up fails', async () => {
    const p = clean('true', 'true', 'isolation: { setup: echo no network; false }');
    const { all } = await p.pawl('run');
    assert.match(all, /could not be checked again: The setup hook exited with code 1\.[\s\S]*│ no network/);
    assert.deepEqual([p.trace, worktrees(p)], [[], 0]);
  });

  it('leaves no worktree after a kill and a resume', async () => {
    const p = clean('touch dist', 'test -f dist || hold clean');
    await p.killAt('clean', 'run');
    assert.equal(worktrees(p), 1);
    const { dir } = await p.json(0, 'resume');
    assert.deepEqual([p.trace, worktrees(p), readdirSync(join(dir, 'worktrees'))], [['publish'], 0, []]);
  });

  it('starts over for an edit that is made meanwhile, and gives up on files that keep changing', async () => {
    const p = clean('touch dist', 'test -f dist || { hold clean; ! test -f edit; }');
    const { done } = p.start('run');
    await p.held('clean');
    p.write({ edit: '' });
    p.release('clean');
    assert.equal((await done).code, 1);
    assert.deepEqual([p.trace, p.has('edit')], [[], true]);

    const restless = clean('pwd > $OUT/home', 'echo more >> "$(cat $OUT/home)/log"');
    assert.match((await restless.json(1, 'run')).reason, /files changed each time/);
  });

  it('is refused without checkpoints', async () => {
    const p = plainProject(pipeline(make(CHECK, ', recheck: clean')));
    assert.match((await p.pawl('run')).all, /"recheck: clean"/);
    assert.deepEqual(p.trace, []);
  });
});
