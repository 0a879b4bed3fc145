import assert from 'node:assert/strict';
import { agentProject, prompts } from '../support/agent';
import { pawl } from '../support/pawl';
import { APPROVAL, HELD, HOSTILE, PASSING, project, QUESTION } from './pipelines';
import { hasTerminal, KEYS, onTerminal } from './terminal';

const COLOUR = /\[(3\d|1|2)m/;

(hasTerminal ? describe : describe.skip)('a run on a terminal', () => {
  for (const [cols, rows] of [
    [100, 30],
    [34, 10],
  ]) {
    it(`shows live progress at ${cols} by ${rows}, and leaves none of it behind`, async () => {
      const scratch = project(HELD);
      const session = onTerminal(scratch, ['run'], { cols, rows });
      await session.shows(
        /held {2}attempt 1 of 2 {2}[\d.]+s\n( +│ \d+\n)+ +│ 200\n +· The work shall be released\.\n\n1 of 2 stages done/,
      );
      scratch.write({ '.git/go': '' });
      assert.equal(await session.exit, 0);
      assert.match(session.text(), /\n\n✓ first .*\n✓ held .*\n {2}✓ The work shall be released\.\n\n✓ Run /);
      assert.doesNotMatch(session.text(), /stages done|│/);
      assert.match(session.raw, COLOUR);
    });
  }

  it("keeps the end of failed work's output", async () => {
    const session = onTerminal(project('stages:\n  - id: a\n    run: echo broken; exit 7\n'), ['run']);
    assert.equal(await session.exit, 1);
    assert.match(session.text(), /✗ a .*\n {2}│ broken\n.* 7/);
  });

  it('names the stage whose files it restores', async () => {
    const pipeline = 'stages:\n  - id: a\n    protect: kept\n    run: echo new > kept\n';
    const session = onTerminal(project(pipeline, { kept: 'old' }), ['run']);
    assert.equal(await session.exit, 1);
    assert.match(session.text(), /^a: Restored 1 file .*\n {2}modified +kept\n/m);
  });

  it('asks for permission while the agent lives, and ends it if the request is left waiting', async () => {
    const turns = [
      [
        { run: 'trace one', ask: true },
        { run: 'trace two', ask: true },
      ],
    ];
    const p = agentProject({ coder: { turns } }, 'stages: [{ id: a, prompt: Go. }]');
    const session = onTerminal(p, ['run'], { env: p.env });
    await session.shows(/trace one[\s\S]*May the agent do this/);
    session.type(KEYS.down + KEYS.enter);
    await session.shows(/trace two[\s\S]*May the agent do this/);
    session.type(KEYS.enter);
    assert.deepEqual([await session.exit, p.trace, prompts(p).length], [3, ['one'], 1]);
    assert.match(session.text(), /is waiting for a person/);
  });

  it('is cancelled by Ctrl-C', async () => {
    const session = onTerminal(project(HELD), ['run']);
    await session.shows(/│ 200/);
    session.type(KEYS.ctrlC);
    assert.equal(await session.exit, 130);
    assert.match(session.text(), /was cancelled during held/);
  });

  it('asks for a missing input until it is right, with no colour under NO_COLOR', async () => {
    const scratch = project(`inputs: { count: number }\n${PASSING}`);
    const session = onTerminal(scratch, ['run'], { env: { NO_COLOR: '1' } });
    await session.shows(/count \(number\)/);
    session.type(`x${KEYS.enter}`);
    await session.shows(/must be a number/);
    session.type(`\x154${KEYS.enter}`);
    assert.equal(await session.exit, 0);
    assert.deepEqual((await pawl(scratch, 'status', '--json')).json.inputs, { count: 4 });
    assert.doesNotMatch(session.raw, COLOUR);
  });

  it('asks a question', async () => {
    const session = onTerminal(project(QUESTION), ['run']);
    await session.shows(/How many replicas\?[\s\S]*replicas \(number\)/);
    session.type(`3${KEYS.enter}`);
    assert.equal(await session.exit, 0);
    assert.match(session.text(), /replicas {2}3/);
  });

  it('shows the diff, takes a rejection, and asks again', async () => {
    const scratch = project(APPROVAL);
    const session = onTerminal(scratch, ['run'], { rows: 60 });
    await session.shows(/✓ The notes shall exist\.[\s\S]*added +notes\.txt[\s\S]*● Show the diff/);
    session.type(KEYS.enter);
    await session.shows(/\+draft 1[\s\S]*● Show the diff/);
    session.type(KEYS.down.repeat(3) + KEYS.enter);
    await session.shows(/What must change\?/);
    session.type(`Too short${KEYS.enter}`);
    await session.shows(/attempt 1 of 2 failed[\s\S]*● Show the diff/);
    session.type(KEYS.down.repeat(2) + KEYS.enter);
    assert.equal(await session.exit, 0);
    assert.match((await pawl(scratch, 'logs')).stdout, /attempt 2\n[\s\S]*Too short/);
  });

  for (const key of ['ctrlC', 'ctrlD']) {
    it(`leaves the run waiting on ${key} at a prompt`, async () => {
      const session = onTerminal(project(APPROVAL), ['run']);
      await session.shows(/What is your decision\?/);
      session.type(KEYS[key]);
      assert.equal(await session.exit, 3);
      assert.match(session.text(), /is waiting for a person[\s\S]*To approve/);
    });
  }

  it('gives up the prompt when someone else decides', async () => {
    const scratch = project(APPROVAL);
    const session = onTerminal(scratch, ['run']);
    await session.shows(/What is your decision\?/);
    assert.equal((await pawl(scratch, 'approve')).code, 0);
    assert.equal(await session.exit, 0);
    assert.match(session.text(), /settled from somewhere else/);
  });

  it('asks nothing in CI', async () => {
    assert.equal(await onTerminal(project(APPROVAL), ['run'], { env: { CI: 'true' } }).exit, 3);
  });

  it('cannot be retitled or cleared by a pipeline', async () => {
    const session = onTerminal(project(HOSTILE), ['run', '--no-prompt']);
    assert.equal(await session.exit, 3);
    assert.equal(session.title, '');
    assert.ok(!session.raw.includes('\x1b[2J'));
  });
});
