// The keys of an agent, and of its servers, that need or exclude each other.
import type { Draft } from '../emit/draft';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { possibleAgents } from '../stage-walk';
import { child, type Entry, entries, isIncomplete, type Node, scalar, validKey } from '../yaml/tree';

const NO_PROTOCOL = 'is only handed its prompt. Set this in its "command" or its own settings instead.';

export function agentKeys({ node, stages, report }: Draft): void {
  const refuse = (holder: Node, names: string[], reason: string): void => {
    for (const key of names.flatMap((name) => validKey(holder, name) ?? []))
      report.add('no-effect', key, `${quote(key.text)} has no effect here: ${reason}`);
  };
  for (const agent of entries(child(node, 'agents'))) {
    const way = chooseOne(agent, ['use', 'command'], 'agent', report);
    const protocol = scalar(agent.value, 'protocol');
    if (protocol?.text === 'stdin' && way === 'use') {
      const message =
        '"stdin" cannot stand beside "use": every preset speaks the Agent Client Protocol. Remove "protocol", or give a "command" instead.';
      report.add('conflicting-keys', protocol, message);
    } else if (protocol?.text === 'stdin')
      refuse(agent.value, ['model', 'mcp', 'permissions'], `an agent with "protocol: stdin" ${NO_PROTOCOL}`);
    for (const server of entries(child(agent.value, 'mcp'))) {
      const kind = chooseOne(server, ['command', 'url'], 'server', report);
      if (kind === 'url')
        refuse(server.value, ['env'], 'a server with "url" is not started. Use "headers", or remove it.');
      if (kind === 'command')
        refuse(server.value, ['headers'], 'a server with "command" takes no HTTP. Use "env", or remove it.');
    }
  }
  for (const { node: holder, stage } of stages) {
    const { work } = stage;
    if (work?.kind === 'prompt' && possibleAgents(work).every(({ protocol }) => protocol === 'stdin'))
      refuse(
        holder,
        ['model'],
        `the agent ${quote(work.agent.name)} has "protocol: stdin", so it ${NO_PROTOCOL}`,
      );
  }
}

/** The one of two keys that is written. Undefined, with a report, for both or neither. */
function chooseOne(
  { key, value }: Entry,
  names: [string, string],
  noun: string,
  report: Report,
): string | undefined {
  if (value.kind !== 'mapping') return undefined;
  const [first, second] = names
    .flatMap((name) => validKey(value, name) ?? [])
    .sort((a, b) => a.start - b.start);
  if (first && second) {
    const message = `${quote(second.text)} cannot stand beside ${quote(first.text)}: each says how to reach the ${noun}. Remove one.`;
    report.add('conflicting-keys', second, message);
    return undefined;
  }
  if (!isIncomplete(value) && !names.some((name) => value.entries.has(name)))
    report.add('missing-key', key, `This ${noun} has neither ${names.map(quote).join(' nor ')}. Add one.`);
  return first?.text;
}
