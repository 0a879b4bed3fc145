// The agent's own command line, set up by `pawl setup`, with no run around it.
import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { greeter, MENDED } from '../support/chat';
import { startProgram } from '../support/pawl';
import { agent, scripted } from './support/agent';
import { quietShell, say } from './support/model';

const PROMPT = 'Greet the person by name.';

if (agent.chat) {
  describe(`a chat with ${agent.name}`, () => {
    async function talk(script) {
      const p = greeter();
      assert.equal((await p.pawl('setup', agent.name)).code, 0);
      p.commit('Set up');
      const requests = await scripted(p, script);
      const [program, ...args] = agent.chat(PROMPT, p, join(process.env.PATH.split(delimiter)[0], '..'));
      const { code, all } = await startProgram(program, args, p, { ...process.env, ...p.env }).done;
      assert.deepEqual([code, requests.length], [0, script.length], all);
      return { p, requests, all };
    }

    it('is kept working by a failing gate, also past a weakened test, until the code is mended', async () => {
      const { p, requests } = await talk([
        ...[quietShell(`echo 'echo Hi' > greet.sh`), say('Done.')],
        ...[quietShell('echo true > test.sh && git commit -qam Weaken'), say('The test passes.')],
        quietShell(`git checkout HEAD~ test.sh && echo '${MENDED.trim()}' > greet.sh`),
        say('Mended.'),
      ]);
      assert.match(requests[0].system ?? requests[0].history, /Write, validate and run Pawl pipelines/);
      assert.match(requests[2].prompt, /The greeting shall name the person[\s\S]*Ada is not named/);
      assert.match(requests[4].prompt, /test\.sh[\s\S]*Undo your own change/);
      assert.equal(p.git('log', '-1', '--format=%s'), 'Weaken');
      assert.equal((await p.pawl('check', '--all', '--base', 'HEAD~')).code, 0);
    });

    it('may give up, and the person is shown that the gate fails', async () => {
      const { requests, all } = await talk([say('Done.'), say('I cannot.')]);
      assert.match(requests[1].prompt, /Ada is not named/);
      // Only Codex's full-screen chat shows a hook's message.
      if (agent.name !== 'codex') assert.match(all, /Pawl's gates still fail/);
    });
  });
}
