// A run and its stages in a few words. Plain text, so that any editor can show it.
import { deciderOf } from '../../compiler/kinds';
import { count } from '../../compiler/reporting/wording';
import { formatDuration } from '../../compiler/values/duration';
import type {
  Request,
  RunStatus,
  RunSummary,
  StageStatus,
  StageSummary,
  Verdict,
} from '../../runtime/summary';
import { type Result, worstResult } from './results';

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
