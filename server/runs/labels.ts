// How a run, a stage or a criterion stands, in a few words that any editor can show. What matters most comes first,
// since a narrow view cuts the end.
import { deciderOf } from '../../compiler/kinds';
import { count } from '../../compiler/reporting/wording';
import { cautionCount, passedWith } from '../../runtime/reading/cautions';
import type { LoadedRun } from '../../runtime/reading/detail';
import { clockText, durationText, tookText, usageText } from '../../runtime/reading/units';
import {
  type Caution,
  type Request,
  type RunSummary,
  type StageSummary,
  type Usage,
  workerText,
} from '../../runtime/summary';
import type { Sign } from '../protocol';
import { cautionsAt, failingNow, isQualified, type Result, worstResult } from './results';

const WORDS: Record<Sign, string> = {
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
  qualified: '! Passed',
  stale: '△ Passed on older files',
  changed: '△ Changed since',
  advisory: '! Advisory, not met',
  limited: '◷ Waiting',
  pausing: '‖ Pausing',
  cancelling: '■ Cancelling',
};

const WANTED: Record<Request['kind'], string> = {
  approval: 'approval',
  checks: 'a decision on changed checks',
  question: 'an answer',
  permission: 'permission',
  'in-doubt': 'a ruling',
};

const phrase = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');

/** The running stages that hold no other which runs or waits. */
function innermost({ stages }: RunSummary): StageSummary[] {
  const open = stages.filter(({ status }) => status === 'running' || status === 'waiting');
  const around = new Set(open.map(({ parent }) => parent));
  return open.filter(({ id, status }) => status === 'running' && !around.has(id));
}

export function runSign(run: RunSummary): Sign {
  const { status, stopping, stages, waiting } = run;
  if (status !== 'running') return passedWith(run) ? 'qualified' : status;
  if (stopping) return stopping === 'pause' ? 'pausing' : 'cancelling';
  if (innermost(run).some(({ limit }) => !limit)) return status;
  if (waiting.length > 0) return 'waiting';
  return stages.some(({ limit }) => limit) ? 'limited' : status;
}

export function runLabel(run: RunSummary): string {
  const { status, stages: all, cautions, usage } = run;
  const sign = runSign(run);
  const stages = all.filter(({ parent }) => parent === null);
  const failing = failingNow(run);
  const passed = stages.filter((stage) => stage.status === 'passed' && !failing.has(stage.id)).length;
  const limited = status === 'running' ? all.find(({ limit }) => limit) : undefined;
  const shown = sign === 'waiting' ? sign : status;
  const working = shown === 'running' ? innermost(run).findLast(({ limit }) => !limit) : undefined;
  const [failedAgain] = status === 'failed' ? failing : [];
  const at =
    status === 'passed'
      ? undefined
      : (failedAgain ?? (working ?? all.findLast((stage) => stage.status === shown))?.id);
  const standing =
    sign === 'limited' && limited
      ? limitLabel(limited)
      : `${WORDS[sign]}${passedWith(run)}${at ? ` at ${at}` : ''}${working?.fallback ? `, where ${working.fallback} took over` : ''}`;
  return phrase(
    standing,
    limited &&
      sign !== 'limited' &&
      `${limited.id} is ${withoutSymbol(limitLabel(limited)).replace('W', 'w')}`,
    `${passed} of ${count(stages.length, 'stage')} passed`,
    sign !== 'qualified' && cautions.length > 0 && cautionCount(cautions),
    costLabel(usage),
  );
}

/** Such as "Worked for 3.0s · $0.12, 3,400 tokens". A running run's time would need a timer to stay true. */
export function spentLabel({ status, workingMs, usage }: RunSummary): string {
  return phrase(status !== 'running' && `Worked for ${durationText(workingMs)}`, usageText(usage));
}

function limitLabel({ limit }: StageSummary): string {
  return limit ? `${WORDS.limited} until ${clockText(limit.until)} for a limit of ${limit.agent}` : '';
}

/** Tokens only where no cost is known. */
function costLabel({ cost, tokens }: Usage): string {
  return usageText(cost === undefined ? { tokens } : { cost });
}

/** Such as "caution: flaky, suppressed". */
function cautionLabel(cautions: Caution[]): string {
  const kinds = [...new Set(cautions.map(({ kind }) => kind))];
  return kinds.length > 0 ? `caution: ${kinds.join(', ')}` : '';
}

/** A loop that is running counts its instances that wait for a worker. */
function workerLabel({ summary }: LoadedRun, stage: StageSummary): string {
  const own = workerText(stage);
  if (own || stage.status !== 'running') return own;
  const waiting = summary.stages.filter(({ parent, worker }) => parent === stage.id && worker?.name === null);
  return waiting.length > 0 ? `${waiting.length} waiting for a worker` : '';
}

export function stageSign(run: LoadedRun, { id, status, limit, changedSince }: StageSummary): Sign {
  if (limit && run.summary.status === 'running') return 'limited';
  if (failingNow(run.summary).has(id)) return 'failed';
  if (changedSince) return 'changed';
  return isQualified(run, id) ? 'qualified' : status;
}

export function stageLabel(run: LoadedRun, stage: StageSummary, request: Request | undefined): string {
  const { status, attempts, maxAttempts, reason, fallback, criteria } = stage;
  const sign = stageSign(run, stage);
  const since =
    sign === 'changed' ? ' it passed' : sign === 'failed' && status === 'passed' ? ' its recheck' : '';
  const standing = sign === 'limited' ? limitLabel(stage) : WORDS[sign] + since;
  const failed = criteria.filter(({ verdict }) => verdict === 'failed' || verdict === 'error');
  const advisory = failed.filter((each) => each.advisory).length;
  const isExplained = failed.some((each) => !each.advisory && each.verdict === 'failed');
  const label = phrase(
    request ? `${WORDS.waiting} for ${WANTED[request.kind]}` : standing,
    status === 'failed' && !isExplained && reason,
    cautionLabel(cautionsAt(run, stage.id)),
    advisory > 0 && `${advisory} advisory not met`,
    fallback && `${fallback} took over`,
    attempts > 1 && `attempt ${attempts} of ${maxAttempts}`,
    workerLabel(run, stage),
    costLabel(stage.usage),
    tookText(stage),
  );
  return request ? `${label}: ${request.message}` : label;
}

/** Undefined until one of them has a verdict, or has changed since. If `short`, it has no message. */
export function verdictLabel(results: Result[], { short = false } = {}): string | undefined {
  const worst = worstResult(results);
  if (!worst || results.every(({ sign }) => sign === 'pending')) return undefined;
  const { sign, verdict, evidence, by, advisory, message } = worst;
  if (sign === 'changed')
    return phrase(WORDS[sign], verdict === 'passed' ? 'it passed on other work' : 'not checked');
  if (sign === 'waiting') return `${WORDS[sign]} for ${WANTED.checks}`;
  const passed = results.filter((result) => result.verdict === 'passed').length;
  const cautions = results.flatMap((result) => result.cautions ?? []);
  const isJudged = deciderOf(evidence) === 'agent';
  return phrase(
    WORDS[sign],
    cautionLabel(cautions),
    sign === 'qualified' && worst.stale && 'on older files',
    results.length > 1 && `${passed} of ${results.length} passed`,
    isJudged && 'model-judged',
    by !== null && `by ${by}`,
    advisory && sign !== 'advisory' && 'advisory',
    !short && (verdict === 'passed' ? (cautions[0]?.message ?? (isJudged && message)) : message),
  );
}

/** Without its symbol, for a view that has icons. */
export function withoutSymbol(label: string): string {
  return label.slice(2);
}
