import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { project } from '../support/project';
import { agent, scripted } from './support/agent';
import { fail, say, write } from './support/model';

const pipeline = (settings = '') => `
agents:
  coder: { use: ${agent.name}, ${settings} }
stages:
  - { id: work, prompt: Work., retry: 3 }
`;

const EMPTY_ACCOUNT = {
  claude: fail(400, { type: 'invalid_request_error', message: 'Your credit balance is too low.' }),
  codex: fail(429, { type: 'insufficient_quota', code: 'insufficient_quota', message: 'No more.' }),
};

if (['claude', 'codex'].includes(agent.name)) {
  describe(`${agent.name} when its model fails`, () => {
    it('waits out a 429 and a 503 in one attempt and one conversation, and its own words are no limit', async () => {
      const p = project(pipeline('wait: 1h'));
      const script = [
        write('half', 'x'),
        fail(429),
        fail(503),
        say('I mended the 429: rate limit exceeded.'),
      ];
      const requests = await scripted(p, script);
      const { stages } = await p.json(0, 'run');
      assert.deepEqual([stages[0].attempts, requests.length, p.has('half')], [1, 4, true]);
      assert.match(requests[3].history, /Work\..*call_1/);
      // An agent's own retry would not be told this.
      assert.equal(requests[3].history.match(/You were interrupted/g).length, 2);
    });

    it('stops for a person when its account is empty', async () => {
      const p = project(pipeline());
      const requests = await scripted(p, [EMPTY_ACCOUNT[agent.name]]);
      const { reason, stages } = await p.json(1, 'run');
      assert.match(reason, /no credit left/);
      assert.deepEqual([stages[0].attempts, requests.length], [1, 1]);
    });

    it('is seen by doctor to have no login, until the advice is followed', async () => {
      const p = project(pipeline());
      await scripted(p, [], { login: true });
      const { ANTHROPIC_API_KEY, ...withoutKey } = p.env;
      p.env = withoutKey;
      const { all } = await p.pawl('doctor');
      assert.match(all, /needs a login/);
      if (agent.name === 'claude') {
        assert.match(all, /set\s+ANTHROPIC_API_KEY/);
        p.env.ANTHROPIC_API_KEY = ANTHROPIC_API_KEY;
      } else {
        const [, command] = /pipe it to "(.*?)"/.exec(all.replace(/\s+/g, ' '));
        const login = spawnSync(command, { shell: true, env: p.env, input: p.env.OPENAI_API_KEY });
        assert.equal(login.status, 0, String(login.stderr));
      }
      await p.json(0, 'doctor');
    });
  });
}
