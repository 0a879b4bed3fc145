// Matches a run's stages and verdicts to those written, and puts them in a few words that any editor can show.
import { groupBy } from '../../compiler/group-by';
import { deciderOf } from '../../compiler/kinds';
import { memoizeWeakly } from '../../compiler/memoize';
import { count } from '../../compiler/reporting/wording';
import { formatDuration } from '../../compiler/values/duration';
import type { LoadedRun } from '../../runtime/reading/detail';
import {
  type Request,
  type RunStatus,
  type RunSummary,
  type StageStatus,
  type StageSummary,
  type Verdict,
  writtenPath,
} from '../../runtime/summary';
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

const STATUSES: Record<RunStatus | StageStatus | Verdict, string> = {
  pending: '○ Pending',
  running: '● Running',
  waiting: '◆ Waiting',
  passed: '✓ Passed',
  failed: '✗ Failed',
  error: '! Could not be checked',
  skipped: '– Skipped',
  paused: '‖ Paused',
  cancelled: '■ Cancelled',
  interrupted: '▲ Interrupted',
};

const WANTED: Record<Request['kind'], string> = {
  approval: 'approval',
  checks: 'a decision on changed checks',
  question: 'an answer',
  permission: 'permission',
  'in-doubt': 'a ruling',
};

export function runLabel({ status, stages: all }: RunSummary): string {
  const stages = all.filter(({ parent }) => parent === null);
  const passed = stages.filter((stage) => stage.status === 'passed').length;
  const at = status === 'passed' ? undefined : all.findLast((stage) => stage.status === status);
  return `${STATUSES[status]}${at ? ` at ${at.id}` : ''} · ${passed} of ${count(stages.length, 'stage')} passed`;
}

export function stageLabel(stage: StageSummary, request: Request | undefined): string {
  const { status, attempts, maxAttempts, started, finished, reason } = stage;
  const parts = [request ? `${STATUSES.waiting} for ${WANTED[request.kind]}` : STATUSES[status]];
  if (attempts > 1) parts.push(`attempt ${attempts} of ${maxAttempts}`);
  if (status !== 'skipped' && started && finished) parts.push(elapsed(started, finished));
  if (status === 'failed' && reason && !stage.criteria.some(({ verdict }) => verdict === 'failed'))
    parts.push(reason);
  return parts.join(' · ') + (request ? `: ${request.message}` : '');
}

/** Undefined until one of them has a verdict. */
export function verdictLabel(results: Result[]): string | undefined {
  const worst = worstResult(results);
  if (!worst || results.every(({ verdict }) => verdict === 'pending')) return undefined;
  const { verdict, evidence, by, advisory, message } = worst;
  const passed = results.filter((result) => result.verdict === 'passed').length;
  return [
    STATUSES[verdict],
    results.length > 1 && `${passed} of ${results.length} passed`,
    deciderOf(evidence) === 'agent' && 'model-judged',
    by !== null && `by ${by}`,
    advisory && 'advisory',
    verdict !== 'passed' && message,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Without its symbol, for a view that has icons. */
export function withoutSymbol(label: string): string {
  return label.slice(2);
}

function elapsed(from: string, to: string): string {
  const ms = Math.max(0, Date.parse(to) - Date.parse(from));
  return formatDuration(ms < 1000 ? ms : Math.round(ms / 1000) * 1000);
}
