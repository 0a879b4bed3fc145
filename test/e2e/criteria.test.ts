import assert from 'node:assert/strict';
import { project } from '../support/project';

const verdicts = (stage) => stage.criteria.map(({ verdict }) => verdict);

describe('an advisory criterion', () => {
  it('is reported, and holds back neither the stage nor a later tier', async () => {
    const p = project(`stages:
  - id: a
    run: trace work
    gate:
      - { expect: attempt > 5, advisory: true }
      - { run: test -f missing, advisory: true }
      - { run: trace check }`);
    const [stage] = (await p.json(0, 'run')).stages;
    assert.deepEqual([stage.status, verdicts(stage)], ['passed', ['failed', 'failed', 'passed']]);
    assert.match((await p.pawl('status')).stdout, /! test -f missing \(advisory\)/);
  });
});

describe("a criterion's retry", () => {
  it('polls the check without redoing the work, and gives up after its tries', async () => {
    const pipeline = (attempts) => `stages:
  - id: a
    run: trace work
    gate:
      - run: trace check; test "$(wc -l < "$OUT/trace")" -gt 3
        retry: { attempts: ${attempts}, delay: 1ms }`;
    const p = project(pipeline(5));
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['work', 'check', 'check', 'check']);
    assert.match((await project(pipeline(2)).json(1, 'run')).stages[0].criteria[0].message, /tried 2 times/);
  });

  it("does not outlast its group's timeout", async () => {
    const p = project(`stages:
  - id: group
    timeout: 30m
    stages: [{ id: a, gate: [{ run: test -f up, retry: { attempts: 9, delay: 1h } }] }]`);
    assert.match((await p.json(1, 'run')).stages[1].criteria[0].message, /no time left/);
  });

  it('is cut short by a cancel', async () => {
    const p = project(
      'stages: [{ id: a, gate: [{ run: hold check; false, retry: { attempts: 9, delay: 1h } }] }]',
    );
    const { done } = p.start('run');
    await p.held('check');
    p.release('check');
    await p.json(0, 'cancel');
    assert.equal((await done).code, 130);
  });
});

describe('fails-first', () => {
  const pipeline = (check, more = '') => `stages:
  - id: a
    run: trace work $PAWL_ATTEMPT; touch done
    ${more}
    gate: [{ ${check}, fails-first: true }]`;

  it('sees the check fail before the first attempt, and only then', async () => {
    const p = project(pipeline('run: trace check; test -f done -a $PAWL_ATTEMPT = 2', 'retry: 2'));
    const [criterion] = (await p.json(0, 'run')).stages[0].criteria;
    assert.deepEqual(p.trace, ['check', 'work 1', 'check', 'work 2', 'check']);
    assert.equal(criterion.failedFirst, true);
  });

  it('stops a stage whose check passes already, however often it is resumed, until it fails', async () => {
    const p = project(pipeline('run: test -f done', 'retry: 3'), { done: '' });
    for (const command of ['run', 'resume', 'resume'])
      assert.match((await p.json(1, command)).reason, /proves nothing/);
    assert.deepEqual(p.trace, []);
    p.git('rm', 'done');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['work 1']);
  });

  for (const check of ['run: no-such-program', 'run: [no-such-program]', 'tests: { run: exit 1 }']) {
    it(`takes "${check}" for an error, not a failure`, async () => {
      const p = project(pipeline(check));
      assert.deepEqual(verdicts((await p.json(1, 'run')).stages[0]), ['error']);
      assert.deepEqual(p.trace, []);
    });
  }

  it('does not blame the work for what the check wrote', async () => {
    const p = project(pipeline('run: touch test/cache; test -f done', 'protect: test/**'), { 'test/a': '' });
    await p.json(0, 'run');
  });

  it('survives a kill in the middle of the first check', async () => {
    const p = project(pipeline('run: test ! -f half && touch half && hold check && rm half && test -f done'));
    await p.killAt('check', 'run');
    await p.json(0, 'resume');
    assert.equal(p.has('half'), false);
  });

  it('does not carry over to a check that took the place of the one that failed', async () => {
    const p = project(pipeline('run: test -f typo'));
    await p.json(1, 'run');
    p.write({ 'pipeline.yaml': pipeline('run: test -f pipeline.yaml') });
    const { reason, stages } = await p.json(1, 'resume', '--accept-changes');
    assert.match(reason, /must fail first/);
    assert.equal(stages[0].criteria[0].failedFirst, false);
  });

  it('holds for a check that has only moved in its gate', async () => {
    const p = project(pipeline('run: test -f fixed'));
    await p.json(1, 'run');
    p.write({ 'pipeline.yaml': pipeline('run: test -f done }, { run: test -f fixed'), fixed: '' });
    assert.equal((await p.json(0, 'resume', '--accept-changes')).stages[0].criteria[1].failedFirst, true);
  });

  it('does not come before the probe of an effect that was cut short', async () => {
    const once = (gate) => `stages:
  - id: a
    effect: once
    probe: test -f sent || exit 10
    run: trace sent; touch sent; hold work
    gate: [${gate}]`;
    const p = project(once('{ run: test -f sent }'));
    await p.killAt('work', 'run');
    p.write({ 'pipeline.yaml': once('{ run: test -f sent, fails-first: true }') });
    await p.json(1, 'resume', '--accept-changes');
    assert.deepEqual(p.trace, ['sent']);
  });

  it('stands after a rewind of an effect that happens once', async () => {
    const p = project(`stages:
  - id: a
    effect: once
    probe: test -f "$OUT/trace" || exit 10
    run: trace sent
    gate: [{ run: test -f "$OUT/trace", fails-first: true }]`);
    await p.json(0, 'run');
    await p.pawl('rewind', '--before', 'a');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['sent']);
  });

  it('cannot be added once the work is done', async () => {
    const p = project(
      'stages:\n  - id: a\n    run: trace work $PAWL_ATTEMPT; touch done\n    gate: [{ run: test -f other }]',
    );
    await p.json(1, 'run');
    p.write({ 'pipeline.yaml': pipeline('run: test -f done') });
    assert.match((await p.json(1, 'resume', '--accept-changes')).reason, /must fail first/);
  });
});
