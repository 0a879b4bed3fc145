// The real agent under test, with a home of its own and a scripted model.
import { networkInterfaces } from 'node:os';
import { folder } from '../../support/scratch';
import { claude } from './claude';
import { codex } from './codex';
import { gemini } from './gemini';
import { Model } from './model';
import { opencode } from './opencode';

export const agent = { claude, codex, gemini, opencode }[process.env.PAWL_TEST_AGENT];

if (!agent || Object.keys(networkInterfaces()).join() !== 'lo')
  throw new Error('Run these tests with "npm run test:agents", which keeps the agent off the network.');

/** Points the project's agent at a model with this script, and gives the list of that model's requests. */
export async function scripted(project, script, settings = {}) {
  const model = new Model(agent, script, project.dir);
  const url = await model.listen();
  Object.assign(project.env, agent.env(url), { HOME: folder(agent.home(url, settings)).dir });
  return model.requests;
}
