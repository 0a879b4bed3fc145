// The agent of a stage's prompt, or those that its expressions choose among.
import { resultsOf } from '../expressions/results';
import { split } from '../expressions/split';
import { fits, nameOf, STRING, type Type } from '../expressions/types';
import type { Span } from '../files/source';
import type { Agent, Prompt, Template } from '../plan';
import { DEFAULT_AGENT } from '../plan-defaults';
import { quote, quoteAll } from '../reporting/wording';
import { locate } from '../yaml/locate';
import { type Mapping, type Scalar, scalar } from '../yaml/tree';
import { agentOf, findAgent, withModel } from './agents';
import type { Site } from './draft';
import { hasExpression, noteText, typedTemplate } from './text';

/** An error about the lack of an agent is reported at `at`. */
export function emitAgentChoice(stage: Mapping, at: Span, site: Site): Pick<Prompt, 'agent' | 'choice'> {
  const [named, model] = [scalar(stage, 'agent'), scalar(stage, 'model')];
  const computed =
    named && hasExpression(named) ? { node: named, ...emitName(named, 'agent', site) } : undefined;
  noteText(model, site);
  const fixedModel = model && !hasExpression(model) ? model : undefined;
  const possible = computed ? agentsFor(computed.node, computed.type, site) : [agentOf(stage, at, site)];
  const agents = possible.map((each) => withModel(each, fixedModel, site));
  const [agent = DEFAULT_AGENT] = agents;
  if (!computed && model === fixedModel) return { agent };
  const name = computed?.template ?? [agent.name];
  return { agent, choice: { name, model: model ? emitName(model, 'model', site).template : null, agents } };
}

function emitName(node: Scalar, key: string, site: Site): { template: Template; type: Type } {
  const typed = typedTemplate({ ...node, text: node.text.trimEnd() }, site);
  if (!fits(typed.type, STRING))
    site.report.add(
      'expression-type',
      node,
      `${quote(key)} needs a name, but this is ${nameOf(typed.type)}.`,
    );
  return typed;
}

/** Every agent of the file, unless the expression or its type shows which names it can give. */
function agentsFor(node: Scalar, type: Type, site: Site): Agent[] {
  const { agents, report, names } = site;
  const all = [...agents.byName.values()];
  const [slot, other] = split(node.text.trimEnd());
  const body = typeof slot === 'object' && other === undefined ? slot.body : undefined;
  const results = body && resultsOf(node.text.slice(body.start, body.end), names);
  const written = (results?.written ?? []).map(({ text, start, end }) => {
    const offset = body?.start ?? 0;
    const span = locate(report.source, node, { start: offset + start, end: offset + end });
    return agents.byName.get(text) ?? refuse(text, span, site);
  });
  if (results?.complete) return [...new Set(written)];
  const options = type.kind === 'string' ? type.options?.map(String) : undefined;
  if (options) return options.map((name) => agents.byName.get(name) ?? refuse(name, node, site));
  return all.length > 0 ? all : [findAgent(node, site)];
}

function refuse(name: string, at: Span, { agents: { byName, namesUnknown }, report }: Site): Agent {
  const known =
    byName.size > 0 ? `Its agents are ${quoteAll(byName.keys(), 'and')}.` : 'Declare it under "agents".';
  const message = `This can come out as ${quote(name)}, and this file has no such agent.`;
  if (!namesUnknown)
    report.add('unknown-agent', at, `${message} ${report.didYouMean(name, byName.keys()) || known}`);
  return DEFAULT_AGENT;
}
