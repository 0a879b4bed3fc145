// A run's stages as a tree that stays short however many instances it has.
import { groupBy } from '../../compiler/group-by';
import { hasInstances, holdsStages } from '../../compiler/kinds';
import type { StageStatus, StageSummary } from '../../runtime/summary';
import { table } from '../terminal/layout';
import { bold, dim, indent, type Line } from '../terminal/line';
import { mark, word } from './marks';
import { attemptOf, criterionLines, durationOf, reasonLines } from './stage';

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

function rowsOf(stages: StageSummary[]): Row[] {
  const children = groupBy(stages, ({ parent }) => parent);
  const visit = (stage: StageSummary, depth: number, instance: boolean): Row[] => {
    const inside = children.get(stage.id) ?? [];
    const many = hasInstances(stage.kind) && inside.length > FEW_INSTANCES;
    const notable = many
      ? inside.filter(({ status }) => !QUIET.includes(status)).slice(0, FEW_INSTANCES)
      : inside;
    // The stages inside an instance are hidden if it passed, was skipped or is pending.
    const shown = instance && QUIET.includes(stage.status) ? [] : notable;
    const row = { stage, depth, inside, hidden: many ? inside.length - shown.length : 0 };
    return [row, ...shown.flatMap((child) => visit(child, depth + 1, hasInstances(stage.kind)))];
  };
  return (children.get(null) ?? []).flatMap((stage) => visit(stage, 0, false));
}

export function stageLines(stages: StageSummary[]): Line[] {
  const rows = rowsOf(stages);
  const headings = table(
    rows.map(({ stage, depth, inside }) => [
      ['  '.repeat(depth), mark(stage.status), ' ', bold(stage.id)],
      [word(stage.status)],
      [dim(durationOf(stage))],
      [dim(hasInstances(stage.kind) ? countByStatus(inside) : attemptOf(stage))],
    ]),
  );
  return rows.flatMap(({ stage, depth, hidden }, index) => {
    const judged = stage.criteria.filter(
      ({ verdict }) => stage.attempts > 0 && (verdict !== 'pending' || !holdsStages(stage.kind)),
    );
    const note: Line[] = hidden > 0 ? [[dim(`${hidden} are not shown. --json has them all.`)]] : [];
    const details = [...reasonLines(stage), ...judged.flatMap(criterionLines), ...note];
    return [headings[index] ?? [], ...indent(details).map((line) => ['  '.repeat(depth), ...line])];
  });
}
