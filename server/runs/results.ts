// Matches a run's stages and verdicts to those written.
import { groupBy } from '../../compiler/group-by';
import { memoizeWeakly } from '../../compiler/memoize';
import { namedBy } from '../../compiler/specs/refs';
import { cautionsByCriterion, qualifiedStages } from '../../runtime/reading/cautions';
import type { LoadedRun } from '../../runtime/reading/detail';
import type { ShownCriterion, ShownRun } from '../../runtime/reading/under-plan';
import {
  type Caution,
  type RunSummary,
  type StageStatus,
  type StageSummary,
  writtenPath,
} from '../../runtime/summary';
import { type OutlinedStage, writtenIndex } from '../outline';
import type { Result, Sign } from '../protocol';

export type { Result };

const URGENCY: StageStatus[] = [
  'skipped',
  'passed',
  'pending',
  'cancelled',
  'interrupted',
  'running',
  'failed',
  'waiting',
];
const SEVERITY: Sign[] = [
  'passed',
  'stale',
  'qualified',
  'pending',
  'waiting',
  'changed',
  'advisory',
  'failed',
  'error',
];

const byWrittenPath = memoizeWeakly(({ summary }: LoadedRun) =>
  groupBy(summary.stages, ({ id }) => writtenPath(id)),
);

const byStage = memoizeWeakly(({ summary }: LoadedRun) => groupBy(summary.cautions, ({ stage }) => stage));
const byCriterion = memoizeWeakly(({ summary }: LoadedRun) => cautionsByCriterion(summary.cautions));
const qualified = memoizeWeakly(({ summary }: LoadedRun) => qualifiedStages(summary));

/** The stages with a criterion that failed its recheck, each before those that hold it. They keep the status `passed`. */
export const failingNow = memoizeWeakly(({ stages }: RunSummary): Set<string> => {
  const byId = new Map(stages.map((stage) => [stage.id, stage]));
  const found = new Set<string>();
  for (const { id, criteria } of stages) {
    if (!criteria.some(({ rechecked, advisory, verdict }) => rechecked && !advisory && verdict === 'failed'))
      continue;
    for (let stage = byId.get(id); stage?.status === 'passed'; stage = byId.get(stage.parent ?? ''))
      found.add(stage.id);
  }
  return found;
});

export function cautionsAt(run: LoadedRun, stage: string): Caution[] {
  return byStage(run).get(stage) ?? [];
}

/** Whether a stage passed, but has or holds a caution or a failed stage. */
export function isQualified(run: LoadedRun, stage: string): boolean {
  return qualified(run).has(stage);
}

/** A written stage in a run: itself, and then its instances. */
export function stagesAt(run: LoadedRun | undefined, path: string): ShownRun['stages'] {
  return (run && byWrittenPath(run).get(path)) ?? [];
}

/** The stage whose status a lens shows: one that waits for a person, else the written stage, else the most urgent. */
export function representativeStage(run: LoadedRun, path: string): StageSummary | undefined {
  const stages = stagesAt(run, path);
  const asking = stages.find(({ id }) => run.summary.waiting.some(({ stage }) => stage === id));
  return (
    asking ??
    stages.find(({ id }) => id === path) ??
    greatest(stages, ({ status }) => URGENCY.indexOf(status))
  );
}

/** For each written criterion of the stage, its results in the run, which is to be `under` the written plan. */
export function resultsOf(
  run: LoadedRun | undefined,
  { path, criteria, requirements }: OutlinedStage,
): Result[][] {
  const results = criteria.map((): Result[] => []);
  if (!run) return results;
  // A stage's own requirements are in no plan.
  const isReworded = ({ ref, text, verdict }: ShownCriterion): boolean => {
    const [written] = ref && requirements ? namedBy(ref.id, requirements.pinned) : [];
    return verdict !== 'pending' && written !== undefined && written.text !== text;
  };
  for (const stage of stagesAt(run, path)) {
    for (const criterion of stage.criteria) {
      const index = writtenIndex(criteria, { ...criterion, id: criterion.plannedId ?? criterion.id });
      const result = resultOf(run, stage.id, criterion);
      results[index]?.push(isReworded(result) ? unchecked(result) : result);
    }
  }
  return results;
}

/** A verdict says nothing of a sentence that has been reworded since. */
export function unchecked(result: Result): Result {
  return {
    ...result,
    sign: 'changed',
    verdict: 'pending',
    changedSince: true,
    message: null,
    output: null,
    cautions: [],
  };
}

export function resultOf(run: LoadedRun, stage: string, criterion: ShownCriterion): Result {
  const cautions = criterion.verdict === 'passed' ? byCriterion(run)(stage, criterion.id) : [];
  return { ...criterion, stage, sign: signOf(criterion, cautions), ...(cautions.length > 0 && { cautions }) };
}

function signOf(
  { verdict, advisory, changedSince, undecided, stale }: ShownCriterion,
  cautions: Caution[],
): Sign {
  if (changedSince) return 'changed';
  if (undecided) return 'waiting';
  if (verdict !== 'passed') return advisory && verdict !== 'pending' ? 'advisory' : verdict;
  if (cautions.length > 0) return 'qualified';
  return stale ? 'stale' : verdict;
}

export function worstResult(results: Result[]): Result | undefined {
  return greatest(results, ({ sign }) => SEVERITY.indexOf(sign));
}

function greatest<T>(items: T[], rank: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>(
    (most, item) => (most && rank(most) >= rank(item) ? most : item),
    undefined,
  );
}
