// Mistakes in `guard`, and in `tests.baseline`.
import type { Draft } from '../emit/draft';
import { writtenMode } from '../emit/guard';
import { deciderOf } from '../kinds';
import type { Stage } from '../plan';
import { quote } from '../reporting/wording';
import { withNested } from '../stage-walk';
import { child, isIncomplete, type Node, scalar, validKey } from '../yaml/tree';

interface Holder {
  node: Node | undefined;
  /** The stages that the holder's guard reaches. */
  reached: Stage[];
  subject: string;
}

export function guardKeys({ node, stages, report }: Draft): void {
  const holders = stages
    .filter((draft) => draft.node.entries.has('guard'))
    .map(({ node, stage }): Holder => ({ node, reached: withNested(stage), subject: 'the stage' }));
  if (child(child(node, 'defaults'), 'guard')) {
    const reached = stages.flatMap(({ stage, declaration }) =>
      declaration.used ? withNested(stage) : stage,
    );
    holders.unshift({ node: child(node, 'defaults'), reached, subject: 'the pipeline' });
  }
  // After an error, what the gates hold is unknown.
  const isKnown = !report.failed && !stages.some(({ declaration }) => declaration.used?.report.failed);

  for (const { node: holder, reached, subject } of holders) {
    const guard = child(holder, 'guard');
    if (guard?.kind === 'mapping' && isIncomplete(guard)) continue;
    const [key, judge, paths] = [
      validKey(holder, 'guard'),
      validKey(guard, 'judge'),
      validKey(guard, 'paths'),
    ];
    const mode = writtenMode(guard) ?? (judge && 'judge');
    const lacksJudge = reached.some((stage) => stage.guard.mode === 'judge' && !stage.guard.judge);
    if (judge && mode !== 'judge') {
      const message = `"judge" cannot stand beside "mode: ${mode}", which asks no agent. Remove one.`;
      report.add('conflicting-keys', judge, message);
    } else if (mode === 'judge' && !child(guard, 'judge') && lacksJudge) {
      const message = '"mode: judge" needs "judge", the name of the agent that decides. Add it.';
      report.add('missing-key', scalar(guard, 'mode') ?? guard ?? node, message);
    } else if (isKnown && paths && reached.every((stage) => stage.guard.mode === 'off')) {
      report.add(
        'no-effect',
        paths,
        '"paths" has no effect here: the guard is off. Remove it, or set "mode".',
      );
    } else if (isKnown && key && mode && mode !== 'off' && mode !== 'warn' && !reached.some(runsCheck)) {
      const reason = `it runs a gate's "run" and "tests" criteria again, and ${subject} has none`;
      const fix = 'Add one, or keep the files from changing with "protect".';
      report.add('no-effect', key, `${quote(key.text)} has no effect here: ${reason}. ${fix}`);
    }
  }
}

function runsCheck({ gate }: Stage): boolean {
  return gate.some(({ evidence }) => deciderOf(evidence.kind) === 'command');
}

export function baselineWithoutWork({ stages, report }: Draft): void {
  for (const { node: holder, stage, criteria } of stages) {
    if (stage.work || isIncomplete(holder)) continue;
    for (const { node, criterion } of criteria) {
      const key = validKey(child(node, 'tests'), 'baseline');
      if (!key || criterion.evidence.kind !== 'tests' || !criterion.evidence.baseline) continue;
      const message =
        '"baseline" cannot stand here: the stage has no work, so every test that fails would have failed before, and be tolerated. ' +
        'Move the criterion to the stage that has the work, or remove "baseline".';
      report.add('conflicting-keys', key, message);
    }
  }
}
