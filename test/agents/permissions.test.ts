import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { project } from '../support/project';
import { agent, scripted } from './support/agent';
import { quietShell, remove, say, shell, write } from './support/model';

const pipeline = (permissions, more = '') => `
agents:
  coder: { use: ${agent.name}, permissions: { ${permissions} } }
stages:
  - id: work
    prompt: Work.
    ${more}
`;
/** Claude's own settings, which must not win over a "deny". */
const ALLOWING = { permissions: { allow: ['Bash', 'Write', 'Edit', 'Read'], defaultMode: 'acceptEdits' } };

if (['claude', 'codex'].includes(agent.name)) {
  describe(`the permissions of ${agent.name}`, () => {
    it('hold a "deny", and the attempt goes on', async () => {
      const p = project(pipeline('edit: deny, execute: deny, delete: deny'), { kept: 'kept\n' });
      const tries = [write('new', 'x'), remove('kept'), shell('touch asked'), quietShell('touch unasked')];
      const requests = await scripted(p, [...tries, say('I could not.')], ALLOWING);
      const { stages, usage } = await p.json(0, 'run');
      assert.deepEqual([stages[0].attempts, requests.length, p.git('status', '--porcelain')], [1, 5, '']);
      assert.equal(usage.tokens, 5500);
    });

    it('let a judge read, and write nothing, though the same agent may run commands', async () => {
      const gate = 'gate: [{ id: right, require: It shall be right., judge: coder }]';
      const p = project(pipeline('execute: allow', gate), {
        '.gitignore': 'ignored*\n',
        answer: 'forty-two\n',
      });
      const requests = await scripted(
        p,
        [
          quietShell('echo noted > "$PAWL_ARTIFACTS/note"; echo "$PAWL_ARTIFACTS/note" > where'),
          say('Done.'),
          ...[write('ignored-1', 'x'), shell('touch ignored-2'), quietShell('touch ignored-3')],
          agent.name === 'codex' ? quietShell('cat answer') : { tool: 'read', path: 'answer' },
          say(JSON.stringify({ verdicts: [{ id: 'right', pass: true, reason: 'It is.' }] })),
        ],
        ALLOWING,
      );
      const { usage } = await p.json(0, 'run');
      assert.equal(p.git('status', '--porcelain', '--ignored'), '?? where');
      assert.match(requests[6].prompt, /forty-two/);
      assert.equal(readFileSync(p.read('where').trim(), 'utf8'), 'noted\n');
      assert.equal(usage.tokens, 7700);
    });
  });
}

if (agent.name === 'codex') {
  describe('the codex preset', () => {
    it('lets a patch that is allowed make folders, move and delete, in the read-only sandbox', async () => {
      const p = project(pipeline('delete: allow, move: allow'), { old: 'old\n', gone: 'gone\n' });
      await scripted(p, [write('a/b/new', 'x'), { tool: 'move', path: 'old' }, remove('gone'), say('Done.')]);
      await p.json(0, 'run');
      assert.deepEqual(
        ['a/b/new', 'old.moved', 'old', 'gone'].map((path) => p.has(path)),
        [true, true, false, false],
      );
    });

    it('searches the web only where "fetch" is allowed', async () => {
      const p = project(`
agents:
  usual: { use: codex, model: gpt-5.5 }
  fetching: { use: codex, model: gpt-5.5, permissions: { fetch: allow } }
stages:
  - { id: one, agent: usual, prompt: Work. }
  - { id: two, agent: fetching, prompt: Work. }
`);
      const requests = await scripted(p, [say('Done.'), say('Done.')]);
      await p.json(0, 'run');
      const offered = requests.map(({ tools }) => tools.some(({ type }) => type === 'web_search'));
      assert.deepEqual(offered, [false, true]);
    });

    it('holds "deny" for calls that its model makes from a script', async () => {
      const p = project(pipeline('edit: deny'));
      const calls = [
        `apply_patch('*** Begin Patch\\n*** Add File: new\\n+x\\n*** End Patch\\n')`,
        `exec_command({ cmd: 'touch new; echo ran-$?', login: false })`,
      ].map((call) => ({ tool: 'script', content: `text(await tools.${call});` }));
      const requests = await scripted(p, [...calls, say('I could not.')]);
      await p.json(0, 'run');
      assert.match(requests[1].prompt, /refused for:\n- edit: .*new/);
      assert.match(requests[2].prompt, /ran-1/);
      assert.equal(p.has('new'), false);
    });

    it('holds "delete" and "move", and keeps messages apart', async () => {
      const p = project(pipeline('execute: allow, delete: deny, move: deny'), { kept: 'kept\n' });
      const script = [
        remove('kept'),
        { tool: 'move', path: 'kept' },
        write('new', 'x'),
        say(['One.', 'Two.']),
      ];
      await scripted(p, script);
      await p.json(0, 'run');
      assert.equal(p.git('status', '--porcelain'), '?? new');
      assert.match((await p.pawl('logs')).stdout, /One\.\nTwo\./);
    });
  });
}

if (agent.name === 'claude') {
  describe('the claude preset', () => {
    it('offers no way to leave work running, can search without commands, and holds "read"', async () => {
      const p = project(pipeline('execute: deny, read: deny'), { answer: 'forty-two\n' });
      const requests = await scripted(p, [{ tool: 'read', path: 'answer' }, say('Done.')], ALLOWING);
      await p.json(0, 'run');
      const tools = new Map(requests[0].tools.map(({ name, input_schema }) => [name, input_schema]));
      assert.deepEqual(
        ['Grep', 'ScheduleWakeup', 'Workflow'].filter((name) => tools.has(name)),
        ['Grep'],
      );
      assert.equal(tools.get('Bash').properties.run_in_background, undefined);
      assert.doesNotMatch(requests[1].history, /forty-two/);
    });
  });
}
