import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EVENT_FORMATS, JOURNAL_FORMAT } from '../../../runtime/core/formats';
import { Fold } from '../../../runtime/reading/fold';
import { Journal } from '../../../runtime/store/journal';
import { project } from '../../support/project';
import { journalOf, rewritten } from '../operations/support';

const PIPELINE = `
agents: { critic: { command: [critic] } }
stages:
  - { id: first, run: trace first, gate: [{ require: It shall do., approve: true }] }
  - id: outer
    stages:
      - { id: each, for-each: [a], run: trace each }
      - id: never
        if: 'false'
        run: trace never
        gate: [{ tests: { run: test } }, { require: It shall read well., judge: critic }]
`;

async function waitingRun() {
  const p = project(PIPELINE);
  const { id, dir } = await p.json(3, 'run');
  return { p, id, dir };
}

function changePlan(dir, replacer) {
  const plan = JSON.stringify(JSON.parse(readFileSync(join(dir, 'plan.json'), 'utf8')), replacer);
  writeFileSync(join(dir, 'plan.json'), plan);
  const attached = { plan: { file: 'plan.json', sha256: hash('sha256', plan) } };
  const change = (events) => events.map((event) => (event.attached ? { ...event, attached } : event));
  writeFileSync(journalOf(dir), rewritten(readFileSync(journalOf(dir)), change));
}

function append(dir, event) {
  const journal = Journal.continue(new Fold(dir).reader, () => {});
  journal.append([{ ...event, time: Date.now() }]);
  journal.close();
}

async function assertNewer({ p, id, dir }, what) {
  const before = readFileSync(journalOf(dir));
  for (const args of [['status'], ['resume', id], ['approve'], ['repair', id], ['run', '--continue']]) {
    const { code, all } = await p.pawl(...args);
    assert.equal(code, 2, all);
    assert.match(all.replace(/\s+/g, ' '), new RegExp(`made by a newer Pawl: it has ${what}`));
    assert.doesNotMatch(all, /damaged|repair/);
  }
  assert.doesNotMatch((await p.pawl('list')).all, /damaged/);
  assert.equal((await p.json(0, 'list')).runs[0].newer, true);
  await p.json(0, 'gc');
  assert.deepEqual(readFileSync(journalOf(dir)), before);
}

describe('stored formats', () => {
  it('resume a run whose plan was stored before some fields existed', async () => {
    const { p, dir } = await waitingRun();
    const lacking = `keep hooks link protect backoff advisory failsFirst mcp think call parallel match message`;
    changePlan(dir, (key, value) => (lacking.split(' ').includes(key) ? undefined : value));
    assert.equal((await p.json(0, 'approve')).status, 'passed');
    assert.deepEqual(p.trace, ['first', 'each']);
  });

  for (const event of [{ type: 'run-haunted' }, { type: 'constructor', stage: 'first' }]) {
    it(`take the unknown event ${event.type} for a newer Pawl's`, async () => {
      const run = await waitingRun();
      EVENT_FORMATS[event.type] = 1;
      append(run.dir, event);
      delete EVENT_FORMATS[event.type];
      await assertNewer(run, `the event "${event.type}"`);
    });
  }

  it("take an unknown kind of evidence for a newer Pawl's", async () => {
    const run = await waitingRun();
    changePlan(run.dir, (key, value) => (key === 'kind' && value === 'tests' ? 'vote' : value));
    await assertNewer(run, '"vote"');
  });

  it('close a run to older readers when it gains an event of a later format', async () => {
    const run = await waitingRun();
    EVENT_FORMATS['pause-requested'] = JOURNAL_FORMAT + 1;
    try {
      append(run.dir, { type: 'pause-requested' });
    } finally {
      EVENT_FORMATS['pause-requested'] = 1;
    }
    await assertNewer(run, `journal format ${JOURNAL_FORMAT + 1}`);
  });
});
