import type { Draft } from '../emit/draft';
import { quote } from '../reporting/wording';
import { agentsOf } from '../stage-walk';
import { child, entries } from '../yaml/tree';

/** Warns of agents that nothing in this file names. A file in `uses` has agents of its own. */
export function unusedAgent({ node, stages, report }: Draft): void {
  if (report.failed) return;
  const used = new Set(stages.flatMap(({ stage }) => agentsOf(stage).map(({ name }) => name)));
  const note = stages.some(({ declaration }) => declaration.used)
    ? ' A file in "uses" has agents of its own.'
    : '';
  for (const { key } of entries(child(node, 'agents'))) {
    if (used.has(key.text)) continue;
    const message = `No prompt or judge goes to the agent ${quote(key.text)}. Name it in "agent" or "judge", or remove it.${note}`;
    report.add('unused-agent', key, message);
  }
}
