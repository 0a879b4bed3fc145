import assert from 'node:assert/strict';
import { project } from '../support/project';
import { agent, scripted } from './support/agent';
import { delegate, shell } from './support/model';

const PIPELINE = `
agents:
  coder: { use: opencode }
stages:
  - { id: work, prompt: Work. }
`;

if (agent.name === 'opencode') {
  describe('the opencode preset', () => {
    const permission = { bash: { 'trace allowed': 'allow', 'trace denied': 'deny' } };

    for (const place of ['a file', 'the environment']) {
      it(`asks only where the user's settings in ${place} say nothing`, async () => {
        const p = project(PIPELINE);
        const script = ['allowed', 'denied', 'unnamed'].map((word) => shell(`trace ${word}`));
        await scripted(p, script, place === 'a file' ? { permission } : {});
        if (place !== 'a file') p.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ permission });
        assert.match((await p.json(3, 'run')).waiting[0].message, /trace unnamed/);
        assert.deepEqual(p.trace, ['allowed']);
      });
    }

    it('starts no subagent, whose request for permission would never be passed on', async () => {
      const p = project(PIPELINE);
      await scripted(p, [delegate('Run a command.'), shell('trace ran')]);
      assert.match((await p.json(3, 'run')).waiting[0].message, /trace ran/);
    });
  });
}
