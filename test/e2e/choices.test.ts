import assert from 'node:assert/strict';
import { agentProject, prompts } from '../support/agent';
import { project, statuses } from '../support/project';

const piped = (script, keys = {}) => ({
  protocol: 'stdin',
  command: ['sh', '-c', `cat >/dev/null; ${script}`],
  ...keys,
});
const passesAt = (attempt) => [{ require: 'It shall work.', run: `test $PAWL_ATTEMPT = ${attempt}` }];
const ESCALATE = "${{ attempt > 1 ? 'strong' : 'cheap' }}";

describe('expressions in agent, model and protect', () => {
  it('give a later attempt to another agent, in a conversation of its own', async () => {
    const stage = { id: 'a', agent: ESCALATE, prompt: 'Port it.', retry: 3, gate: passesAt(3) };
    const writes = { turns: [1, 2].map((turn) => [{ run: `echo $PAWL_ATTEMPT > ${turn}` }]) };
    const p = agentProject({ cheap: writes, strong: writes }, `stages: ${JSON.stringify([stage])}`);
    await p.json(0, 'run');
    const [first, second] = prompts(p, 'strong');
    assert.equal(prompts(p, 'cheap').length, 1);
    assert.match(first.text, /Port it.*earlier attempt was not accepted/s);
    assert.match(second.text, /Your work was not accepted/);
  });

  it("use the chosen agent's fallback, and pass the chosen model", async () => {
    const agents = {
      cheap: { use: 'gemini', model: 'own' },
      strong: piped('trace strong; exit 75', { fallback: 'spare' }),
      spare: piped('trace spare'),
    };
    const stages = [
      { id: 'a', agent: "${{ attempt > 0 ? 'strong' : 'cheap' }}", prompt: 'Go.' },
      { id: 'b', 'for-each': ['big', ''], agent: 'cheap', model: '${{ item }}', prompt: 'Go.' },
    ];
    const p = agentProject({ fake: { turns: [[], []] } }, '');
    const [node, script] = JSON.parse(p.read('pipeline.yaml').slice('agents: '.length)).fake.command;
    p.out
      .write({ 'bin/gemini': `#!/bin/sh\ntrace "$@"; exec '${node}' '${script}' fake` })
      .executable('bin/gemini');
    p.write({ 'pipeline.yaml': JSON.stringify({ agents, stages }) });
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['strong', 'spare', '--acp -m big', '--acp -m own']);
  });

  it('stop a stage whose agent comes out unknown', async () => {
    const stages = [{ id: 'a', agent: '${{ inputs.who }}', prompt: 'Go.', retry: 2 }];
    const p = project(
      JSON.stringify({ inputs: { who: 'string' }, agents: { one: piped('trace one') }, stages }),
    );
    assert.match((await p.json(1, 'run', '-i', 'who=two')).reason, /came out as "two".*It can be "one"/);
    assert.deepEqual(p.trace, []);
  });

  it("keep an instance to its own folder, by its group's item", async () => {
    const write = {
      id: 'write',
      'for-each': ['inner'],
      run: 'for each in $TO; do echo new > "modules/$each/f"; done',
    };
    const port = {
      id: 'port',
      'for-each': ['a[1]', '!x'],
      'on-fail': 'continue',
      env: { TO: "${{ item == '!x' ? '!x a1' : item }}" },
      protect: ['**', '!modules/${{ item }}/**'],
      stages: [{ ...write, run: `set -f; ${write.run}` }],
    };
    const files = Object.fromEntries(['a[1]', '!x', 'a1'].map((name) => [`modules/${name}/f`, 'old\n']));
    const gate = [{ require: 'It shall build.', run: 'test -d modules' }];
    const p = project(JSON.stringify({ stages: [port, { id: 'end', gate }] }), files);
    const run = await p.json(0, 'run');
    assert.deepEqual(
      Object.keys(files).map((path) => p.read(path)),
      ['new\n', 'old\n', 'old\n'],
    );
    assert.match(JSON.stringify(run.stages), /put back: modules\/a1\/f\./);
    assert.equal(statuses(run).end, 'passed');

    await p.json(0, 'check', '--all', '--base', 'HEAD');
    p.write({ 'modules/a1/f': 'new\n' });
    assert.deepEqual((await p.json(1, 'check', '--all', '--base', 'HEAD')).refusals[0].paths, [
      'modules/a1/f',
    ]);
  });
});
