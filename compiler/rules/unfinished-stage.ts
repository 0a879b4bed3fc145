import type { Draft } from '../draft';
import { finishedBefore } from '../graph';
import type { Report } from '../report';
import { quote } from '../wording';

/** A stage can name only those that it waits for, directly or through others. */
export function unfinishedStage({ stages, references }: Draft, report: Report): void {
  const named = references.filter(({ from, output }) => from && output === false);
  if (named.length === 0) return;
  const finished = finishedBefore(
    stages.map(({ declaration }) => declaration),
    new Set(named.map(({ to }) => to)),
  );
  for (const { from, to, at } of named) {
    const id = quote(to.id?.text ?? '');
    if (from === to) {
      report.add(
        'unfinished-stage',
        at(),
        `${id} is this stage, which has not finished. In "expect" and "approve", read its outputs as outputs.NAME.`,
      );
    } else if (from && !finished(to, from)) {
      const fix = to.node.start > from.node.start ? 'Move it above this one, or add' : 'Add';
      report.add(
        'unfinished-stage',
        at(),
        `The stage ${id} may not have finished when this one starts. ${fix} it to "needs".`,
      );
    }
  }
}
