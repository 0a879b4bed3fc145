import type { Draft } from '../emit/draft';
import type { Span } from '../files/source';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { head, scalar } from '../yaml/tree';

export function duplicateId({ stages, lists, report }: Draft): void {
  for (const { members } of lists) {
    const ids = members.flatMap(({ id }): [string, Span][] => (id ? [[id.text, id]] : []));
    reportRepeats(ids, 'stage', report);
  }
  for (const { criteria } of stages) {
    // A criterion that takes its id from its refs is always given a unique one.
    const named = criteria.filter(({ node }) => node.entries.has('id') || !node.entries.has('ref'));
    const places = named.map(({ node, criterion }): [string, Span] => [
      criterion.id,
      scalar(node, 'id') ?? head(node),
    ]);
    reportRepeats(places, 'criterion', report);
  }
}

function reportRepeats(ids: [string, Span][], noun: string, report: Report): void {
  const seen = new Map<string, Span>();
  for (const [id, at] of ids) {
    const first = seen.get(id);
    if (!first) seen.set(id, at);
    else {
      const other =
        first === at
          ? `Another ${noun} that uses this anchor`
          : `The ${noun} on line ${report.source.range(first).line}`;
      report.add('duplicate-id', at, `${other} already has the id ${quote(id)}. Give each its own.`);
    }
  }
}
