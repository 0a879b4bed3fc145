import type { Declaration, Draft } from '../draft';
import { finishedBefore } from '../graph';
import { quote } from '../wording';

/** A stage can name only those that it or a group around it waits for, directly or through others. */
export function unfinishedStage({ stages, references }: Draft): void {
  const named = references.filter(({ from, output }) => from && output === false);
  if (named.length === 0) return;
  const finished = finishedBefore(
    stages.map(({ declaration }) => declaration),
    new Set(named.map(({ to }) => to)),
  );
  for (const { from, to, report, at } of named) {
    let beside = from;
    while (beside && beside.list !== to.list) beside = beside.list.owner;
    // With none beside it, it is one of a group's own stages, read once they have all finished.
    if (beside && (beside === to || !finished(to, beside)))
      report.add('unfinished-stage', at(), explain(to, beside, beside !== from));
  }
}

function explain(to: Declaration, beside: Declaration, nested: boolean): string {
  const id = quote(to.id?.text ?? '');
  if (beside === to) {
    return nested
      ? `${id} is a group around this stage, so it has not finished. Name one of its stages by that stage's own id.`
      : `${id} is this stage, which has not finished. In "expect" and "approve", read its outputs as outputs.NAME.`;
  }
  const group = quote(beside.id?.text ?? '');
  const fix =
    to.node.start > beside.node.start ? `Move it above ${nested ? group : 'this one'}, or add` : 'Add';
  return `The stage ${id} may not have finished when this one starts. ${fix} it to ${nested ? `the "needs" of ${group}` : '"needs"'}.`;
}
