// Matches a run's stages and verdicts to those written, and puts them in a few words that any editor can show.
import { groupBy } from '../../compiler/group-by';
import { deciderOf } from '../../compiler/kinds';
import { memoizeWeakly } from '../../compiler/memoize';
import { count } from '../../compiler/reporting/wording';
import { formatDuration } from '../../compiler/values/duration';
import {
  cautionCount,
  cautionsByCriterion,
  passedWith,
  qualifiedStages,
} from '../../runtime/reading/cautions';
import type { LoadedRun } from '../../runtime/reading/detail';
import {
  type Caution,
  type Request,
  type RunStatus,
  type RunSummary,
  type StageStatus,
  type StageSummary,
  type Verdict,
  workerText,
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

const byStage = memoizeWeakly(({ summary }: LoadedRun) => groupBy(summary.cautions, ({ stage }) => stage));
const byCriterion = memoizeWeakly(({ summary }: LoadedRun) => cautionsByCriterion(summary.cautions));
const qualified = memoizeWeakly(({ summary }: LoadedRun) => qualifiedStages(summary));

export function cautionsAt(run: LoadedRun, stage: string): Caution[] {
  return byStage(run).get(stage) ?? [];
}

/** Whether a stage passed, but has or holds a caution or a failed stage. */
export function isQualified(run: LoadedRun, stage: string): boolean {
  return qualified(run).has(stage);
}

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
    for (const criterion of stage.criteria) {
      const cautions = run && criterion.verdict === 'passed' ? byCriterion(run)(stage.id, criterion.id) : [];
      const result = { ...criterion, stage: stage.id, ...(cautions.length > 0 && { cautions }) };
      results[writtenIndex(criteria, criterion)]?.push(result);
    }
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

/** For a pass with cautions or failed stages. */
const QUALIFIED = '! Passed';

const WANTED: Record<Request['kind'], string> = {
  approval: 'approval',
  checks: 'a decision on changed checks',
  question: 'an answer',
  permission: 'permission',
  'in-doubt': 'a ruling',
};

export function runLabel(run: RunSummary): string {
  const { status, stages: all, cautions } = run;
  const stages = all.filter(({ parent }) => parent === null);
  const passed = stages.filter((stage) => stage.status === 'passed').length;
  const at = status === 'passed' ? undefined : all.findLast((stage) => stage.status === status);
  const qualifier = passedWith(run);
  return [
    qualifier ? QUALIFIED + qualifier : `${STATUSES[status]}${at ? ` at ${at.id}` : ''}`,
    `${passed} of ${count(stages.length, 'stage')} passed`,
    ...(!qualifier && cautions.length > 0 ? [cautionCount(cautions)] : []),
  ].join(' · ');
}

/** Such as "caution: flaky, suppressed", in a list that is empty if there are none. */
function cautionLabel(cautions: Caution[]): string[] {
  const kinds = [...new Set(cautions.map(({ kind }) => kind))];
  return kinds.length > 0 ? [`caution: ${kinds.join(', ')}`] : [];
}

/** A loop that is running counts its instances that wait for a worker. */
function workerLabel({ summary }: LoadedRun, stage: StageSummary): string[] {
  const own = workerText(stage);
  if (own || stage.status !== 'running') return own ? [own] : [];
  const waiting = summary.stages.filter(({ parent, worker }) => parent === stage.id && worker?.name === null);
  return waiting.length > 0 ? [`${waiting.length} waiting for a worker`] : [];
}

export function stageLabel(run: LoadedRun, stage: StageSummary, request: Request | undefined): string {
  const { status, attempts, maxAttempts, started, finished, reason } = stage;
  const standing = isQualified(run, stage.id) ? QUALIFIED : STATUSES[status];
  const parts = [
    request ? `${STATUSES.waiting} for ${WANTED[request.kind]}` : standing,
    ...cautionLabel(cautionsAt(run, stage.id)),
  ];
  if (attempts > 1) parts.push(`attempt ${attempts} of ${maxAttempts}`);
  parts.push(...workerLabel(run, stage));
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
  const cautions = results.flatMap((result) => result.cautions ?? []);
  return [
    verdict === 'passed' && cautions.length > 0 ? QUALIFIED : STATUSES[verdict],
    ...cautionLabel(cautions),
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
