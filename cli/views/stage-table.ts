// The table of a run's stages, as `pawl status` prints it.

import { groupBy } from '../../compiler/group-by';
import { hasInstances, holdsStages } from '../../compiler/kinds';
import { qualifiedStages, rareCautions } from '../../runtime/reading/cautions';
import { usageText } from '../../runtime/reading/units';
import { type RunSummary, type StageStatus, type StageSummary, workerText } from '../../runtime/summary';
import { table } from '../terminal/layout';
import { bold, dim, indent, type Line, toned, WRAP } from '../terminal/line';
import { mark, word } from './marks';
import {
  agentLines,
  attemptOf,
  durationOf,
  isDone,
  markedCriterionLines,
  reasonLines,
  verdictMark,
} from './stage';

/** A stage with more instances than this shows only those that need a look. */
export const FEW_INSTANCES = 12;
const QUIET: StageStatus[] = ['passed', 'skipped', 'pending'];

interface Row {
  stage: StageSummary;
  depth: number;
  inside: StageSummary[];
  hidden: number;
}

/** Such as "997 passed, 3 failed". */
function countByStatus(stages: StageSummary[]): string {
  const byStatus = groupBy(stages, ({ status }) => status);
  return [...byStatus].map(([status, { length }]) => `${length} ${status}`).join(', ');
}

/** The instances that need a look, in their own order. Where there are too many, a pass is the first to go. */
function mostNotable(instances: StageSummary[]): StageSummary[] {
  const passesLast = instances.toSorted((a, b) => Number(isDone(a)) - Number(isDone(b)));
  const kept = new Set(passesLast.slice(0, FEW_INSTANCES));
  return instances.filter((each) => kept.has(each));
}

function rowsOf(run: RunSummary, qualified: Set<string>): Row[] {
  const { stages } = run;
  const unusual = qualifiedStages({ ...run, cautions: rareCautions(run.cautions) });
  const standsOut = ({ id, status, messages }: StageSummary): boolean =>
    !QUIET.includes(status) || unusual.has(id) || messages.length > 0;
  const isQuiet = ({ id, status }: StageSummary): boolean => QUIET.includes(status) && !qualified.has(id);
  const children = groupBy(stages, ({ parent }) => parent);
  const visit = (stage: StageSummary, depth: number, instance: boolean): Row[] => {
    const inside = children.get(stage.id) ?? [];
    const many = hasInstances(stage.kind) && inside.length > FEW_INSTANCES;
    const notable = many ? mostNotable(inside.filter(standsOut)) : inside;
    // The stages inside an instance are hidden if it passed, was skipped or is pending.
    const shown = instance && isQuiet(stage) ? [] : notable;
    const row = { stage, depth, inside, hidden: many ? inside.length - shown.length : 0 };
    return [row, ...shown.flatMap((child) => visit(child, depth + 1, hasInstances(stage.kind)))];
  };
  return (children.get(null) ?? []).flatMap((stage) => visit(stage, 0, false));
}

const CHANGED = 'It has changed since. Its pass is of its earlier work and checks.';

export function stageLines(run: RunSummary): Line[] {
  const qualified = qualifiedStages(run);
  const marks = new Map(
    run.cautions.map(({ stage, criterion }) => [`${stage} ${criterion}`, mark('qualified')]),
  );
  // A pass that rests on changed checks is not one yet.
  for (const { stage, checks } of run.waiting)
    for (const { criterion } of checks?.failures ?? []) marks.set(`${stage} ${criterion}`, mark('waiting'));
  const rows = rowsOf(run, qualified);
  const headings = table(
    rows.map(({ stage, depth, inside }) => [
      ['  '.repeat(depth), mark(qualified.has(stage.id) ? 'qualified' : stage.status), ' ', bold(stage.id)],
      [qualified.has(stage.id) ? toned('yellow', stage.status) : word(stage.status)],
      [dim(durationOf(stage))],
      [dim(hasInstances(stage.kind) ? countByStatus(inside) : attemptOf(stage))],
      [dim(usageText(stage.usage))],
      [dim(workerText(stage))],
    ]),
  );
  return rows.flatMap(({ stage, depth, hidden }, index) => {
    const judged = stage.criteria.filter(
      ({ verdict }) => stage.attempts > 0 && (verdict !== 'pending' || !holdsStages(stage.kind)),
    );
    const note: Line[] = hidden > 0 ? [[dim(`${hidden} are not shown. --json has them all.`)]] : [];
    const verdicts = judged.flatMap((each) =>
      markedCriterionLines(each, marks.get(`${stage.id} ${each.id}`) ?? verdictMark(each)),
    );
    const changed: Line[] = stage.changedSince ? [[WRAP, toned('yellow', CHANGED)]] : [];
    const details = [...changed, ...agentLines(stage), ...reasonLines(stage), ...verdicts, ...note];
    return [headings[index] ?? [], ...indent(details).map((line) => ['  '.repeat(depth), ...line])];
  });
}
