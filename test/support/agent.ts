// Projects whose agents are `fake-agent.cjs`.
import { join } from 'node:path';
import { project } from './project';

export function fakeAgent(name) {
  return [process.execPath, join(__dirname, 'fake-agent.cjs'), name];
}

/** `agents` maps each name to its script, with its other keys in the pipeline as `keys`. */
export function agentProject(agents, pipeline, files = {}) {
  const declared = Object.entries(agents).map(([name, { keys }]) => [
    name,
    { command: fakeAgent(name), ...keys },
  ]);
  const p = project(`agents: ${JSON.stringify(Object.fromEntries(declared))}\n${pipeline}`, files);
  for (const [name, script] of Object.entries(agents))
    p.out.write({ [`${name}.json`]: JSON.stringify(script) });
  return p;
}

/** The requests that an agent has had. */
export function heard(p, name, method) {
  const lines = p.out.has(`${name}.heard`) ? p.out.read(`${name}.heard`).trimEnd().split('\n') : [];
  return lines.map((line) => JSON.parse(line)).filter((request) => request.method === method);
}

export function prompts(p, name = 'coder') {
  return heard(p, name, 'session/prompt').map(({ sessionId, prompt }) => ({
    sessionId,
    text: prompt[0].text,
  }));
}
