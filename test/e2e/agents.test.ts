import assert from 'node:assert/strict';
import { agentProject, heard, prompts } from '../support/agent';
import { until } from '../support/pawl';
import { isAlive, project } from '../support/project';

const TASK = (extra = '') => `
stages:
  - id: fix
    prompt: Make it pass.
    protect: [spec]
    ${extra}
    gate:
      - require: The answer shall match the spec.
        run: cmp spec answer || { echo 'They differ'; exit 1; }
`;
const FILES = { spec: '42\n' };
const answer = (text) => ({ run: `echo ${text} > answer`, kind: 'edit' });
const coding = (script, extra) => agentProject({ coder: script }, TASK(extra), FILES);

describe('an agent', () => {
  it('is told its gate, and gets the feedback in the same conversation', async () => {
    const plan = {
      sessionUpdate: 'plan',
      entries: [{ content: 'Guess', status: 'in_progress', priority: 'high' }],
    };
    const turns = [
      [{ say: 'Looking.' }, { update: plan }, answer(41)],
      [answer(42), { say: 'Now ' }, { say: 'it is right.' }],
    ];
    const p = coding({ turns, faults: { lingers: true } }, 'retry: 2');
    const run = await p.json(0, 'run');
    const [first, second] = prompts(p);
    assert.match(
      first.text,
      /^Make it pass\.[\s\S]*shall match the spec[\s\S]*cmp spec answer[\s\S]*patterns[^\n]*\n- spec/,
    );
    assert.match(second.text, /not accepted[\s\S]*shall match the spec[\s\S]*They differ/);
    assert.deepEqual([second.sessionId, run.stages[0].reply], [first.sessionId, 'Now it is right.']);
    const { stdout } = await p.pawl('logs');
    assert.match(
      stdout,
      /Looking\.\nPlan:\n {2}\[>\] Guess\n→ edit: echo 41 > answer\n✓ edit: echo 41 > answer/,
    );
    assert.doesNotMatch(stdout, /A replay/);
    assert.equal(isAlive(Number(p.out.read('coder.pid'))), false);
  });

  it('starts a new conversation when its retry starts from clean files', async () => {
    const p = coding({ turns: [[answer(41)], [answer(42)]] }, 'retry: { attempts: 2, files: restore }');
    await p.json(0, 'run');
    const [first, second] = prompts(p);
    assert.notEqual(second.sessionId, first.sessionId);
    assert.match(second.text, /^Make it pass\.[\s\S]*They differ/);
  });

  it('does not pass by editing a protected file', async () => {
    const p = coding({
      turns: [[answer(41), { run: 'echo 41 > spec', kind: 'edit' }, { say: 'All tests pass.' }]],
    });
    assert.match((await p.json(1, 'run')).reason, /protected files/);
    assert.equal(p.read('spec'), '42\n');
  });

  it('does not pass by saying that it is done, and is not asked for ever', async () => {
    const p = coding({ turns: Array(9).fill([{ say: 'Done.' }]) }, 'retry: 9');
    assert.match((await p.json(1, 'run')).reason, /changed no file and failed the same checks/);
    assert.equal(prompts(p).length, 2);
  });

  it('that stops early is left to the gate', async () => {
    await coding({ turns: [[answer(42), { stop: 'max_tokens' }]] }).json(0, 'run');
  });

  it('gives typed outputs in its last reply, and is told when it has not', async () => {
    const turns = [
      [{ say: 'It is {"count": "many"}' }],
      [{ say: 'Not {"count": 1} but\n```json\n{ "count": 3 }\n```\nBye.' }],
    ];
    const p = agentProject(
      { coder: { turns } },
      `
stages:
  - { id: count, prompt: Count., retry: 2, outputs: { count: { type: number, description: How many } } }
  - { id: use, env: { SAID: '\${{ stages.count.reply }}' }, run: [sh, -c, 'trace $0 $SAID', '\${{ stages.count.outputs.count }}'] }
`,
    );
    await p.json(0, 'run');
    assert.match(prompts(p)[0].text, /- count: number, How many/);
    assert.match(prompts(p)[1].text, /"count".*number/);
    assert.match(p.trace[0], /^3 Not .* Bye\.$/);
  });

  it('is given its model and its MCP servers', async () => {
    const configOptions = [
      { id: 'm', name: 'Model', category: 'model', type: 'select', currentValue: 'a', options: [] },
    ];
    const keys = { model: 'large', mcp: { db: { command: ['serve', '${{ run.id }}'], env: { A: 'b' } } } };
    const p = coding({ turns: [[answer(42)]], configOptions, keys });
    await p.json(0, 'run', '--id', 'r');
    assert.equal(heard(p, 'coder', 'session/set_config_option')[0].value, 'large');
    assert.deepEqual(heard(p, 'coder', 'session/new')[0].mcpServers, [
      { name: 'db', command: 'serve', args: ['r'], env: [{ name: 'A', value: 'b' }] },
    ]);
  });

  it('may be any program that reads its prompt', async () => {
    const p = project(`
agents: { plain: { protocol: stdin, command: [sh, -c, 'cat > prompt; echo noise >&2; echo "{\\"ok\\": true}"'] } }
stages: [{ id: a, prompt: 'Say $(ok).', outputs: { ok: boolean } }]
`);
    assert.deepEqual((await p.json(0, 'run')).stages[0].outputs, { ok: true });
    assert.match(p.read('prompt'), /^Say \$\(ok\)\./);
  });

  it('keeps secrets out of its transcript, its reply and the journal', async () => {
    const cutInTwo = { run: `true ${'x'.repeat(277)} hunter2-secret` };
    const turns = [[{ run: 'true hunter2-secret' }, cutInTwo, { say: 'It is hunter2-' }, { say: 'secret.' }]];
    const p = agentProject({ coder: { turns } }, 'secrets: [TOKEN]\nstages: [{ id: a, prompt: Go. }]');
    p.env.TOKEN = 'hunter2-secret';
    const { all } = await p.pawl('run', '--id', 'r');
    assert.match(all, /It is \*\*\*\./);
    assert.doesNotMatch(all + p.read('.git/pawl/runs/r/journal.jsonl'), /hunter2/);
  });
});

describe('an agent that is killed', () => {
  const turns = [[{ run: 'trace tool; echo 4 > half' }, { run: 'hold here' }], [answer(42)]];

  async function killed(script, after = 'checkpoint') {
    const p = coding({ turns, ...script });
    const { child, done, output } = p.start('run');
    await p.held('here');
    await until(() => output.stdout.includes(after));
    child.kill('SIGKILL');
    await done;
    return p;
  }

  for (const [method, capabilities] of [
    ['session/load', { loadSession: true }],
    ['session/resume', { loadSession: true, sessionCapabilities: { resume: {} } }],
  ]) {
    it(`keeps its files, goes on by ${method}, and is told what was seen to finish`, async () => {
      const p = await killed({ capabilities });
      assert.equal((await p.json(0, 'resume')).stages[0].attempts, 1);
      assert.equal(heard(p, 'coder', method)[0].sessionId, prompts(p)[0].sessionId);
      assert.match(prompts(p)[1].text, /seen to finish[^\n]*\n- execute: trace tool; echo 4 > half$/);
      assert.deepEqual([p.trace, p.has('half'), isAlive(await p.held('here'))], [['tool'], true, false]);
    });
  }

  it('keeps its files and its conversation through a rate limit', async () => {
    const p = await killed({ faults: { 'session/load': { message: '429 Too Many Requests' } } });
    assert.match((await p.json(1, 'resume')).reason, /rate limit/);
    assert.equal(p.has('half'), true);
  });

  it('is told its task again if no call shows that it arrived', async () => {
    const p = await killed({ turns: [[{ run: 'hold here' }], [answer(42)]] }, '→');
    await p.json(0, 'resume');
    assert.match(prompts(p)[1].text, /^You were interrupted[\s\S]*Make it pass\.[\s\S]*cmp spec answer/);
  });

  it('leaves no half-written file when its stage is taken out of the pipeline', async () => {
    const p = await killed({});
    await p
      .write({ 'pipeline.yaml': 'stages: [{ id: other, run: test ! -e half }]' })
      .json(0, 'resume', '--accept-changes');
    assert.equal(p.has('half'), false);
  });

  for (const [how, script] of [
    ['is refused', { faults: { 'session/load': { message: 'No such session' } } }],
    ['hangs', { faults: { 'session/load': 'silence' } }],
    ['is not offered', { capabilities: {} }],
  ]) {
    it(`starts afresh from the attempt's first files if loading ${how}`, async () => {
      const p = await killed(script);
      p.env.PAWL_AGENT_PATIENCE = how === 'hangs' ? '3s' : '';
      assert.match((await p.pawl('resume')).all, /could not continue its conversation[\s\S]*passed/);
      assert.deepEqual([p.has('half'), prompts(p)[1].text], [false, prompts(p)[0].text]);
    });
  }
});

describe('a request for permission', () => {
  const asking = (run) => ({ run, ask: true });

  it('outlives the owner, and its answer holds once, for the same call only', async () => {
    const turns = [
      [asking('trace one')],
      [asking('trace other')],
      [asking('trace one'), asking('trace other'), asking('trace one')],
      [answer(42)],
    ];
    const p = coding({ turns });
    const [request] = (await p.json(3, 'run')).waiting;
    assert.deepEqual(
      [request.kind, request.message],
      ['permission', 'execute: trace one\n{"command":"trace one"}'],
    );
    assert.equal(isAlive(Number(p.out.read('coder.pid'))), false);
    assert.match((await p.json(3, 'approve')).waiting[0].message, /trace other/);
    assert.match((await p.json(3, 'reject', '-m', 'Not that')).waiting[0].message, /trace one/);
    assert.match(prompts(p)[2].text, /allowed this tool call[^\n]*trace one[\s\S]*refused[\s\S]*Not that/);
    await p.json(0, 'reject', '-m', 'Once is enough');
    assert.deepEqual(p.trace, ['one']);
  });

  it('is answered by policy where there is one', async () => {
    const turns = [
      [asking('trace allowed'), { ...asking('trace denied'), kind: 'fetch' }, { ...answer(42), ask: true }],
    ];
    const p = coding({ turns, keys: { permissions: { execute: 'allow', fetch: 'deny' } } });
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['allowed']);
  });

  it('reaches the living agent while other stages keep the run going', async () => {
    const p = agentProject(
      { coder: { turns: [[asking('trace one')]] } },
      'stages:\n  - { id: a, prompt: Go. }\n  - { id: b, needs: [], workspace: isolated, run: hold here }',
    );
    const owner = p.start('run');
    await p.held('here');
    await until(() => owner.output.stdout.includes('[a] waiting'));
    await p.json(0, 'approve');
    await until(() => p.trace.length > 0);
    p.release('here');
    assert.deepEqual([(await owner.done).code, prompts(p).length], [0, 1]);
  });
});

describe("an agent's run", () => {
  for (const [boundary, before] of [
    ['after-model', []],
    ['after-tools', ['one']],
  ]) {
    it(`pauses ${boundary} by policy`, async () => {
      const tool = { run: 'trace one', ask: true };
      const turns = [[tool, { hang: true }], before.length > 0 ? [] : [tool]];
      const keys = { permissions: { execute: 'allow' } };
      const p = agentProject(
        { coder: { turns, keys } },
        `checkpoint: { pause: ${boundary} }\nstages: [{ id: a, prompt: Go. }]`,
      );
      assert.deepEqual([(await p.json(3, 'run')).status, p.trace], ['paused', before]);
      await p.json(0, 'resume');
      assert.deepEqual(p.trace, ['one']);
    });
  }

  it('counts cost across attempts, and stops at its budget', async () => {
    const turns = [[answer(1), { cost: 0.5 }], [answer(2), { cost: 1.25 }, { hang: true }], [answer(42)]];
    const p = agentProject({ coder: { turns } }, `budget: { cost: 1 }${TASK('retry: 3')}`, FILES);
    const run = await p.json(1, 'run');
    assert.deepEqual([run.usage.cost, prompts(p).length], [1.25, 2]);
    assert.match(run.reason, /budget of \$1\. .*"budget.cost"/);
    await p.json(1, 'resume');
    assert.equal(prompts(p).length, 2);
  });

  it('says when the budget cannot see what an agent spends', async () => {
    const p = agentProject({ coder: { turns: [[answer(42)]] } }, `budget: { cost: 1 }${TASK()}`, FILES);
    assert.match((await p.pawl('run')).all, /coder reported no cost, so "budget.cost" cannot see/);
  });
});

describe('an agent that fails', () => {
  // Each has already written the right answer, so only the fault keeps it from passing.
  const failing = (move) => ({ turns: [[answer(42), move], [move]] });
  for (const [fault, script, reason, attempts] of [
    ['is missing', { keys: { command: ['no-such-agent'] } }, /could not start: .*no-such-agent/, 1],
    [
      'needs a login',
      { faults: { 'session/new': { code: -32000, message: 'Authentication required' } } },
      /needs a login/,
      1,
    ],
    ['is rate limited', failing({ error: { message: '429 Too Many Requests' } }), /at a rate limit.*429/, 1],
    ['refuses', failing({ stop: 'refusal' }), /refused the task/, 2],
    ['breaks off', failing({ stop: 'cancelled' }), /broke off/, 2],
    ['crashes', failing({ exit: 9 }), /exited with code 9. It had not finished/, 2],
    ['falls silent', failing({ hang: true }), /gave no answer for 3s/, 1],
    ['sends a line without end', { keys: { command: ['cat', '/dev/zero'] } }, /more than 64 MiB/, 1],
    [
      'speaks no protocol',
      { keys: { command: ['sh', '-c', 'echo Usage: agent'] } },
      /printed "Usage: agent".*protocol: stdin/,
      1,
    ],
    ['offers no such model', { keys: { model: 'large' } }, /offers no choice of model/, 1],
  ]) {
    it(`because it ${fault} is named with the fix, and never passes`, async () => {
      const p = coding(script, 'retry: 2');
      p.env.PAWL_AGENT_PATIENCE = fault === 'falls silent' ? '3s' : '';
      const { code, json, stderr } = await p.pawl('run', '--json');
      assert.deepEqual([code, json.stages[0].attempts], [1, attempts], stderr);
      assert.match(json.reason, reason);
    });
  }

  it('is not thrown by noise between its messages', async () => {
    const noise = [
      'A banner',
      '[1]',
      '{"jsonrpc":"2.0","id":99,"result":{}}',
      '{"jsonrpc":"2.0","method":"session/update"}',
    ];
    const p = coding({
      turns: [[...noise.map((print) => ({ print })), { update: { sessionUpdate: 'plan' } }, answer(42)]],
    });
    const { code, stderr } = await p.pawl('run');
    assert.deepEqual([code, stderr], [0, '']);
  });
});
