// A stage that has passed does not run again under a new plan, and nothing may say that it did.
import assert from 'node:assert/strict';
import { useServer } from '../server/client';
import { project } from '../support/project';
import { SPEC } from '../support/spec';

const FILE = '      - { require: The build shall leave a file., run: test -e made }\n';
const REF = '      - { ref: 1.1, run: test -e spec.md }\n';
const pipeline = (gate, work = 'touch made') => `requirements: spec.md
stages:
  - id: build
    run: ${work}
    gate:
${gate}  - { id: last, run: test -e "$OUT/go" }
`;
const [STAGE, FIRST, SECOND] = [3, 6, 7];
const CHANGED = '△ Changed since · not checked';

async function stopped(text) {
  const p = project(text, { 'spec.md': SPEC });
  await p.json(1, 'run');
  p.out.write({ go: '' });
  return p;
}

function resumed(p, text) {
  p.write({ 'pipeline.yaml': text }).commit('Change the pipeline');
  return p.json(0, 'resume', '--accept-changes');
}

describe('a stage that has changed since it passed', () => {
  const open = useServer();

  it('shows so as its text is edited, and each verdict stays with its own check', async () => {
    const client = await open(await stopped(pipeline(FILE + REF)));
    const rows = async (text) => {
      await client.edit(text);
      await client.fetchLenses();
      return [client.row(STAGE).split(/ [·|] /)[0], client.row(FIRST), client.row(SECOND)];
    };
    const [since, passed] = ['△ Changed since it passed', '✓ Passed'];
    const other = pipeline(FILE.replace('-e', '-s') + REF);
    assert.deepEqual(await rows(other), [since, CHANGED, passed]);
    assert.deepEqual(await rows(`${other}bogus: 1\n`), [since, CHANGED, passed]);
    assert.deepEqual(await rows(pipeline(FILE.replace('a file', 'two') + REF)), [since, CHANGED, passed]);
    assert.deepEqual(await rows(pipeline(`      - run: make\n${FILE}${REF}`)), [since, CHANGED, passed]);
    assert.deepEqual(await rows(pipeline(REF + FILE.replace('-e', '-s'))), [since, passed, CHANGED]);
    assert.deepEqual(await rows(pipeline(REF + FILE)), [passed, passed, passed]);
    assert.deepEqual((await rows(pipeline(REF))).slice(0, 2), [since, passed]);
    const otherWork = '△ Changed since · it passed on other work';
    assert.deepEqual(await rows(pipeline(FILE + REF, 'make')), [since, otherWork, otherWork]);
    assert.deepEqual(await rows(`${pipeline(FILE + REF)}env: { A: b }\n`), [since, CHANGED, CHANGED]);
    assert.deepEqual(await rows(pipeline(FILE + REF)), [passed, passed, passed]);
  });

  it('has no verdict for its new check after a resume, in the editor or in a report', async () => {
    const p = await stopped(pipeline(FILE + REF));
    const run = await resumed(p, pipeline(FILE + REF.replace('spec.md', 'nothing')));
    assert.deepEqual(
      run.stages.map(({ changedSince }) => changedSince),
      [true, false],
    );
    assert.match((await p.pawl('status')).stdout, /! build .*\n.*has changed since/);

    const client = await open(p);
    const { uri } = client;
    assert.match(client.row(1), /^! Passed with 1 stage changed since/);
    assert.equal(client.row(SECOND), CHANGED);
    const at = { textDocument: { uri }, position: { line: SECOND - 1, character: 30 } };
    assert.match((await client.ask('textDocument/hover', at)).contents.value, /Changed since/);
    const signs = (criteria) => criteria.map(({ sign }) => sign);
    const [gate] = await client.ask('pawl/stages', { uri });
    assert.deepEqual(signs(gate.criteria.flatMap(({ results }) => results)), ['stale', 'changed']);
    const [row] = (await client.ask('pawl/run', { uri, dir: run.dir })).stages;
    assert.deepEqual([row.sign, ...signs(row.criteria)], ['changed', 'stale', 'changed']);
    const box = (await client.ask('pawl/graph', { uri })).layout.nodes[0].stage;
    assert.deepEqual([box.sign, box.gate], ['changed', 'Gate: 1 of 2 passed, 1 changed since']);
    const [lens] = await client.ask('textDocument/codeLens', {
      textDocument: { uri: await client.open('spec.md') },
    });
    assert.equal(lens.command.title, `build (run): ${CHANGED}`);

    const report = await p.json(0, 'report');
    const { standing, checks } = report.requirements.find(({ ref }) => ref?.id === '1.1');
    assert.deepEqual(
      [standing, checks[0].absence, checks[0].source],
      ['no-evidence', 'changed', 'test -e nothing'],
    );
    assert.deepEqual(report.planChanges[0].changes, [{ stage: 'build', change: ['gate'] }]);
    for (const format of ['markdown', 'html', 'junit', 'pr'])
      assert.match(
        (await p.pawl('report', '--format', format)).stdout,
        /The plan changed during the run: build.*not run again: build/,
        format,
      );
    const strict = await p.pawl('report', '--strict');
    assert.equal(strict.code, 1);
    assert.match(strict.stderr, /1\.1 .*no evidence\. The plan changed/s);
  });

  it('has no verdict for a stage that its group was given, or for the new check of its instances', async () => {
    const text = (inner, check) => `stages:
  - { id: group, stages: [{ id: a, run: "true" }${inner}] }
  - { id: each, for-each: [x, y], gate: [{ require: It shall hold., expect: ${check} }] }
  - { id: last, run: test -e "$OUT/go" }
`;
    const p = await stopped(text('', '1 < 2'));
    await resumed(p, text(', { id: b, gate: [{ run: "false" }] }', '2 < 1'));
    const { requirements } = await p.json(0, 'report');
    assert.deepEqual(
      requirements.flatMap(({ checks }) => checks.map(({ stage, absence }) => `${stage} ${absence}`)),
      ['group/b changed', 'each[x] changed', 'each[y] changed'],
    );
  });

  it('is credited with a new check that a recheck has run', async () => {
    const text = (check) => `version: 2\n${pipeline(FILE.replace('test -e made', check))}`;
    const p = await stopped(text('test -e made'));
    const run = await resumed(p, text('trace new'));
    const [check] = (await p.json(0, 'report')).stages[0].criteria;
    assert.deepEqual(
      [p.trace, check.standing, check.source, run.stages[0].changedSince],
      [['new'], 'passed', 'trace new', false],
    );
  });
});
