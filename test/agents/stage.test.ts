import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { project } from '../support/project';
import { agent, scripted } from './support/agent';
import { SILENCE, say, shell, write } from './support/model';

const pipeline = (
  settings = '',
  criterion = 'run: grep -x 42 answer || { echo "found $(cat answer)"; false; }',
) => `
agents:
  coder: { use: ${agent.name}, ${settings} }
stages:
  - id: solve
    prompt: Write the answer to the riddle.
    retry: 2
    gate:
      - id: right
        require: The answer shall be right.
        ${criterion}
`;

describe(`${agent.name} as a stage`, () => {
  it('is told why its gate failed, in the same conversation, and passes', async () => {
    const p = project(pipeline());
    const requests = await scripted(p, [
      write('answer', '41\n'),
      say('My first try.'),
      write('answer', '42\n'),
      say('Mended.'),
    ]);
    const { stages } = await p.json(0, 'run');
    assert.deepEqual([stages[0].attempts, p.read('answer'), requests.length], [2, '42\n', 4]);
    assert.match(requests[0].prompt, /riddle[\s\S]*The answer shall be right/);
    assert.match(requests[2].prompt, /not accepted[\s\S]*found 41/);
    assert.match(requests[2].history, /riddle.*41.*My first try.*not accepted/);
    assert.match((await p.pawl('logs')).stdout, /✓ edit: .*answer[\s\S]*Mended\./);
  });

  it('goes on after a kill, with its history and the calls that finished', async () => {
    const p = project(pipeline('permissions: { execute: allow }'));
    const requests = await scripted(p, [shell('trace ran; echo 42 > answer'), SILENCE, say('Done.')]);
    const { child, done } = p.start('run');
    await until(() => requests.length === 2);
    await until(async () => (await p.pawl('history')).stdout.includes('after-tools'));
    child.kill('SIGKILL');
    await done;
    const { stages } = await p.json(0, 'resume');
    assert.deepEqual([stages[0].attempts, p.trace, requests.length], [1, ['ran'], 3]);
    assert.match(requests[2].prompt, /seen to finish.*\n- execute: .*trace ran/);
    assert.match(requests[2].history, /riddle.*You were interrupted/);
  });

  it('keeps its conversation when it is told something in the middle of a command', async () => {
    const p = project(pipeline('permissions: { execute: allow }'));
    const requests = await scripted(p, [write('answer', '42\n'), shell('hold working'), say('Done.')]);
    const { done } = p.start('run', '--json');
    await p.held('working');
    await p.json(0, 'tell', '-m', 'Stop waiting.');
    const { code, json, all } = await done;
    assert.deepEqual([code, json.stages[0].attempts, requests.length], [0, 1, 3], all);
    assert.match(requests[2].history, /riddle.*hold working.*Stop waiting/);
  });

  it('waits for a permission with no owner, and then runs that call once', async () => {
    const p = project(pipeline());
    const call = shell('trace ran; echo 42 > answer');
    const requests = await scripted(p, [call, call, say('Done.')]);
    const { waiting } = await p.json(3, 'run');
    assert.deepEqual([waiting[0].kind, p.trace], ['permission', []]);
    assert.match(waiting[0].message, /^execute: .*trace ran/);
    await p.json(0, 'approve');
    assert.deepEqual([p.trace, requests.length], [['ran'], 3]);
    assert.match(requests[1].history, /riddle.*A person allowed this tool call.*trace ran/);
  });

  it('asks again for the same command in another folder, and obeys a refusal', async () => {
    const p = project(pipeline(), { answer: '42\n', 'inner/file': '' });
    await scripted(p, [
      shell('trace ran'),
      shell('trace ran', 'inner'),
      shell('trace ran', 'inner'),
      say('Done.'),
    ]);
    await p.json(3, 'run');
    assert.match((await p.json(3, 'approve')).waiting[0].message, /inner/);
    await p.json(0, 'reject', '-m', 'Not there');
    assert.deepEqual(p.trace, []);
  });

  it('uses the model that is named, in a continued conversation too', async () => {
    const { chosen, asked } = agent.otherModel;
    const p = project(pipeline(`model: ${chosen}`));
    const requests = await scripted(p, [say('Thinking.'), write('answer', '42\n'), say('Done.')]);
    await p.json(0, 'run');
    assert.deepEqual(
      requests.map(({ model }) => model),
      [asked, asked, asked],
    );
  });

  it('has its cost counted once, or said to be unseen', async () => {
    const p = project(`budget: { cost: 5 }${pipeline()}`);
    await scripted(p, [say('Thinking.'), write('answer', '42\n'), say('Done.')]);
    const { code, all } = await p.pawl('run');
    assert.equal(code, 0, all);
    assert.equal(/reported no cost/.test(all), !agent.reportsCost, all);
    const { usage } = await p.json(0, 'status');
    assert.equal(Math.round((usage.cost ?? 0) * 100), agent.reportsCost ? 3 : 0);
  });
});

describe(`${agent.name} as a judge`, () => {
  const verdict = (pass, reason) => say(JSON.stringify({ verdicts: [{ id: 'right', pass, reason }] }));

  it('sees the diff in a new conversation, and its reason reaches the retry', async () => {
    const p = project(pipeline('', 'judge: coder'));
    const requests = await scripted(p, [
      ...[write('answer', '41\n'), say('My first try.'), verdict(false, 'It is one short.')],
      ...[write('answer', '42\n'), say('Mended.'), verdict(true, 'It is 42.')],
    ]);
    const [{ verdict: given, message }] = (await p.json(0, 'run')).stages[0].criteria;
    assert.deepEqual([given, message], ['passed', 'It is 42.']);
    assert.match(requests[2].prompt, /right: The answer shall be right[\s\S]*\+41/);
    assert.doesNotMatch(requests[2].history, /My first try/);
    assert.match(requests[3].history, /My first try.*It is one short/);
  });

  it('is refused an edit, and still gives its verdict', async () => {
    const p = project(pipeline('', 'judge: coder'), { answer: '42\n' });
    await scripted(p, [say('Done.'), write('answer', '0\n'), verdict(true, 'It is 42.')]);
    await p.json(0, 'run');
    assert.match((await p.pawl('logs')).stdout, /Refused edit: .*answer/);
    assert.equal(p.read('answer'), '42\n');
  });
});
