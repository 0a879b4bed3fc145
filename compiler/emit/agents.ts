// A file's `agents`, and the choice of one for a prompt or a judge.
import { versionOf } from '../files/read-files';
import type { Span } from '../files/source';
import type { Agent, McpServer, Permission, Template, ToolKind } from '../plan';
import { DEFAULT_AGENT } from '../plan-defaults';
import { isPreset, PRESETS, usingModel } from '../presets';
import { changeTo, suggest } from '../reporting/scalar-fixes';
import { quote, quoteAll } from '../reporting/wording';
import {
  child,
  entries,
  isIncomplete,
  type Mapping,
  type Node,
  type Scalar,
  scalar,
  scalars,
} from '../yaml/tree';
import type { Agents, Site } from './draft';
import { emitDuration } from './settings';
import { emitEnv, emitLiteral, emitTemplate } from './text';

const DEFAULT_WAIT_MS = 6 * 60 * 60 * 1000;
const EXAMPLE = 'Declare one at the top level, such as "agents: { coder: { use: claude } }".';

export function emitAgents(pipeline: Mapping, site: Site): Agents {
  const [node, defaults] = [child(pipeline, 'agents'), child(pipeline, 'defaults')];
  const waitMs = versionOf(pipeline) > 1 ? DEFAULT_WAIT_MS : 0;
  const agents: Agents = {
    byName: new Map(
      entries(node).map(({ key, value }) => [key.text, emitAgent(key.text, value, waitMs, site)]),
    ),
    namesUnknown: node ? node.kind !== 'mapping' || node.partial : isIncomplete(pipeline),
    fallback: undefined,
  };
  addFallbacks(node, { ...site, agents });
  const named = child(defaults, 'agent');
  if (named) agents.fallback = findAgent(named, { ...site, agents });
  else if (agents.byName.size === 1) [agents.fallback] = agents.byName.values();
  else if (agents.namesUnknown || defaults?.kind === 'broken') agents.fallback = DEFAULT_AGENT;
  return agents;
}

/** Two agents may stand in for each other, so each chain ends where it would come back. */
function addFallbacks(declared: Node | undefined, site: Site): void {
  const { byName } = site.agents;
  const next = new Map<string, Agent>();
  for (const { key, value } of entries(declared)) {
    const named = scalar(value, 'fallback');
    if (named?.text === key.text)
      site.report.add('bad-value', named, 'An agent cannot be its own fallback. Name another, or remove it.');
    else if (named) next.set(key.text, findAgent(named, site));
  }
  const chain = (agent: Agent, seen: string[]): Agent => {
    const other = next.get(agent.name);
    if (!other || seen.includes(other.name)) return agent;
    return { ...agent, fallback: withModel(chain(other, [...seen, other.name]), undefined, site) };
  };
  for (const [name, agent] of byName) byName.set(name, chain(agent, [name]));
}

export function programsOf(pipeline: Mapping): Node[] {
  const agents = entries(child(pipeline, 'agents'));
  return agents.flatMap((agent) => [agent, ...entries(child(agent.value, 'mcp'))]).map(({ value }) => value);
}

/** The agent that a stage's prompt names, or has by default. An error is reported at `at`. */
export function agentOf(stage: Mapping, at: Span, site: Site): Agent {
  const { agents, report } = site;
  const named = child(stage, 'agent');
  const agent = named ? findAgent(named, site) : agents.fallback;
  if (!agent && !isIncomplete(stage)) {
    const message =
      agents.byName.size === 0
        ? `This prompt needs an agent, and this file has none. ${EXAMPLE}`
        : `This prompt could go to ${quoteAll(agents.byName.keys(), 'or')}. Name one with "agent", here or under "defaults".`;
    report.add('unknown-agent', at, message);
  }
  return agent ?? DEFAULT_AGENT;
}

export function judgeOf(name: Node, site: Site): Agent {
  return withModel(findAgent(name, site), undefined, site);
}

export function findAgent(name: Node, { agents: { byName, namesUnknown }, report }: Site): Agent {
  if (name.kind !== 'scalar') return DEFAULT_AGENT;
  const agent = byName.get(name.text);
  if (agent || namesUnknown) return agent ?? DEFAULT_AGENT;
  const { advice = byName.size > 0 ? `Its agents are ${quoteAll(byName.keys(), 'and')}.` : EXAMPLE, meant } =
    suggest(name.text, () => byName.keys(), report);
  report.add(
    'unknown-agent',
    name,
    `This file has no agent ${quote(name.text)}. ${advice}`,
    changeTo(meant, name, report),
  );
  return DEFAULT_AGENT;
}

export function withModel(agent: Agent, chosen: Scalar | undefined, { report }: Site): Agent {
  return usingModel(agent, chosen ? emitLiteral(chosen, 'model', report).trim() : agent.model);
}

function emitAgent(name: string, node: Node, waitMs: number, site: Site): Agent {
  const [use, model] = [scalar(node, 'use')?.text ?? '', scalar(node, 'model')];
  const preset = isPreset(use) ? use : null;
  const written = entries(child(node, 'permissions')).flatMap(({ key, value }) =>
    value.kind === 'scalar' ? [[key.text, value.text] as [ToolKind, Permission]] : [],
  );
  return {
    name,
    preset,
    command: preset ? PRESETS[preset].command.map((word) => [word]) : emitWords(node, site),
    protocol: scalar(node, 'protocol')?.text === 'stdin' ? 'stdin' : 'acp',
    model: model ? emitLiteral(model, 'model', site.report).trim() : null,
    env: emitEnv(child(node, 'env'), site),
    mcp: Object.fromEntries(
      entries(child(node, 'mcp')).map(({ key, value }) => [key.text, emitServer(value, site)]),
    ),
    permissions: { ...DEFAULT_AGENT.permissions, ...Object.fromEntries(written) },
    waitMs: emitDuration(scalar(node, 'wait'), site.report) ?? waitMs,
    fallback: null,
  };
}

function emitServer(node: Node, site: Site): McpServer<Template> {
  const url = scalar(node, 'url');
  return url
    ? { url: emitTemplate(url, site), headers: emitEnv(child(node, 'headers'), site) }
    : { command: emitWords(node, site), env: emitEnv(child(node, 'env'), site) };
}

function emitWords(holder: Node, site: Site): Template[] {
  return scalars(child(holder, 'command')).map((word) => emitTemplate(word, site));
}
