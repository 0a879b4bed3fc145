// Matches a run's stages and verdicts to the stages and criteria as written.
import { groupBy } from '../../compiler/group-by';
import { memoizeWeakly } from '../../compiler/memoize';
import type { LoadedRun } from '../../runtime/reading/detail';
import { type StageStatus, type StageSummary, type Verdict, writtenPath } from '../../runtime/summary';
import { type OutlinedStage, writtenIndex } from '../outline';
import type { CriterionView } from '../protocol';

export type Result = CriterionView['results'][number];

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
const SEVERITY: Verdict[] = ['passed', 'pending', 'failed', 'error'];

const byWrittenPath = memoizeWeakly(({ summary }: LoadedRun) =>
  groupBy(summary.stages, ({ id }) => writtenPath(id)),
);

/** A written stage in a run: itself, and then its instances. */
export function stagesAt(run: LoadedRun | undefined, path: string): StageSummary[] {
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

/** For each written criterion of the stage, its results in the run. */
export function resultsOf(run: LoadedRun | undefined, { path, criteria }: OutlinedStage): Result[][] {
  const results = criteria.map((): Result[] => []);
  for (const stage of stagesAt(run, path)) {
    for (const criterion of stage.criteria)
      results[writtenIndex(criteria, criterion)]?.push({ ...criterion, stage: stage.id });
  }
  return results;
}

export function worstResult(results: Result[]): Result | undefined {
  return greatest(results, ({ verdict }) => SEVERITY.indexOf(verdict));
}

function greatest<T>(items: T[], rank: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>(
    (most, item) => (most && rank(most) >= rank(item) ? most : item),
    undefined,
  );
}
