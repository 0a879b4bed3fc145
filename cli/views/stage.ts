// One stage and its criteria, as progress and `status` both show them.

import { deciderOf } from '../../compiler/kinds';
import { count } from '../../compiler/reporting/wording';
import { clockText, durationText, tookText } from '../../runtime/reading/units';
import { type CriterionSummary, MOST_TESTS, type RunSummary, type StageSummary } from '../../runtime/summary';
import { dim, indent, type Line, type Span, toned, WRAP } from '../terminal/line';
import { linesOf, visible } from '../terminal/safe-text';
import { mark } from './marks';
import { oneLine, prose } from './text';

const OUTPUT_LINES = 12;
export function isDone({ status }: StageSummary): boolean {
  return status === 'passed' || status === 'skipped';
}

/** The stage that a failed run stopped at, not an earlier one with `on-fail: continue`. */
export function stoppedStage({ stages, reason }: RunSummary): StageSummary | undefined {
  return stages.findLast(({ id, status }) => status === 'failed' && reason?.startsWith(`Stage ${id} failed`));
}

/** Such as "attempt 2 of 3". Empty for a stage with no retries. */
export function attemptOf({ attempts, maxAttempts }: StageSummary): string {
  return attempts > 0 && maxAttempts > 1 ? `attempt ${attempts} of ${maxAttempts}` : '';
}

export function durationOf(stage: StageSummary): string {
  return stage.status === 'running' ? durationText(stage.workingMs) : tookText(stage);
}

export function outputLines(lines: string[]): Line[] {
  return lines.map((line) => [dim('│ '), line]);
}

export function criterionLine(criterion: CriterionSummary, symbol: Span = verdictMark(criterion)): Line {
  const { evidence, verdict, by, advisory, failedFirst, tests, ref, rechecked } = criterion;
  const notes = [
    deciderOf(evidence) === 'agent' && verdict !== 'pending' && 'model-judged',
    by !== null && `by ${by}`,
    advisory && 'advisory',
    rechecked && (rechecked.clean ? 'checked again in a fresh worktree' : 'checked again'),
    failedFirst &&
      (verdict === 'pending' ? 'fails before the work, as it must' : verdict === 'passed' && 'failed first'),
    verdict === 'passed' && tests.length > 0 && tests.length < MOST_TESTS && count(tests.length, 'test'),
  ].filter(Boolean);
  const id = ref ? [dim(`${ref.id} `)] : [];
  return [
    symbol,
    ' ',
    ...id,
    WRAP,
    oneLine(criterion.text),
    ...(notes.length > 0 ? [dim(` (${notes.join(', ')})`)] : []),
  ];
}

export function verdictMark({ verdict, advisory }: CriterionSummary): Span {
  return advisory && (verdict === 'failed' || verdict === 'error') ? toned('yellow', '!') : mark(verdict);
}

/** A criterion's verdict and message, and the end of its output (the start for tests, which are named there). */
export function criterionLines(criterion: CriterionSummary): Line[] {
  return markedCriterionLines(criterion, verdictMark(criterion));
}

export function markedCriterionLines(criterion: CriterionSummary, symbol: Span): Line[] {
  const { message, output, tests } = criterion;
  const details = [...(message ? prose(message) : []), ...checkOutputLines(output, tests.length > 0)];
  return [criterionLine(criterion, symbol), ...indent(details)];
}

export function checkOutputLines(output: string | null, ofTests: boolean): Line[] {
  const lines = output?.trim() ? linesOf(output) : [];
  return outputLines((ofTests ? lines.slice(0, OUTPUT_LINES) : lines.slice(-OUTPUT_LINES)).map(visible));
}

export function failedCriteria({ criteria }: Pick<StageSummary, 'criteria'>): CriterionSummary[] {
  return criteria.filter(
    ({ verdict, advisory }) => !advisory && (verdict === 'failed' || verdict === 'error'),
  );
}

/** The criteria that passed in their stages, and have failed a recheck since. */
export function failedRechecks({ stages }: RunSummary): CriterionSummary[] {
  return stages.flatMap(failedCriteria).filter(({ rechecked }) => rechecked !== null);
}

/** Why the stage's latest attempt failed, unless a verdict already says so. */
export function reasonLines(stage: StageSummary): Line[] {
  return stage.reason === null || failedCriteria(stage).length > 0 ? [] : prose(stage.reason);
}

/** Such as "waiting out a limit of coder, until 04:00". Empty for a stage that is not. */
export function limitText({ limit }: StageSummary): string {
  return limit ? `waiting out a limit of ${limit.agent}, until ${clockText(limit.until)}` : '';
}

export function limitLines(stage: StageSummary): Line[] {
  return stage.limit ? [[toned('yellow', limitText(stage))], ...indent(prose(stage.limit.message))] : [];
}

/** What befell the stage's agent, apart from its work. */
export function agentLines(stage: StageSummary): Line[] {
  return [
    ...limitLines(stage),
    ...(stage.fallback === null ? [] : [[dim(`The agent ${stage.fallback} took over at a limit.`)]]),
    ...stage.messages.map(({ by, message }): Line => [dim(`${by} said: `), WRAP, oneLine(message)]),
  ];
}
