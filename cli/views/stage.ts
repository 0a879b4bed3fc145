// Stages and their criteria, as progress and `status` both show them.
import { groupBy } from '../../compiler/group-by';
import { deciderOf, hasInstances, holdsStages } from '../../compiler/kinds';
import { count } from '../../compiler/reporting/wording';
import { qualifiedStages, rareCautions } from '../../runtime/reading/cautions';
import { clockText, durationText, tookText, usageText } from '../../runtime/reading/units';
import {
  type Change,
  type CriterionSummary,
  MOST_TESTS,
  type RunStatus,
  type RunSummary,
  type StageStatus,
  type StageSummary,
  type Verdict,
  workerText,
} from '../../runtime/summary';
import { table } from '../terminal/layout';
import { bold, dim, indent, type Line, type Span, type Tone, toned, WRAP } from '../terminal/line';
import { linesOf, visible } from '../terminal/safe-text';

const OUTPUT_LINES = 12;
const LISTED_CHANGES = 20;
export const CHANGE_TONES: Record<Change['kind'], Tone> = {
  added: 'green',
  modified: 'yellow',
  deleted: 'red',
};

export function oneLine(text: string): string {
  return text.trim().replace(/\s*\n\s*/g, ' ');
}

export function prose(text: string): Line[] {
  return linesOf(text).map((line) => [WRAP, line]);
}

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

function verdictMark({ verdict, advisory }: CriterionSummary): Span {
  return advisory && (verdict === 'failed' || verdict === 'error') ? toned('yellow', '!') : mark(verdict);
}

/** A criterion's verdict and message, and the end of its output (the start for tests, which are named there). */
export function criterionLines(criterion: CriterionSummary): Line[] {
  return markedCriterionLines(criterion, verdictMark(criterion));
}

function markedCriterionLines(criterion: CriterionSummary, symbol: Span): Line[] {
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
function agentLines(stage: StageSummary): Line[] {
  return [
    ...limitLines(stage),
    ...(stage.fallback === null ? [] : [[dim(`The agent ${stage.fallback} took over at a limit.`)]]),
    ...stage.messages.map(({ by, message }): Line => [dim(`${by} said: `), WRAP, oneLine(message)]),
  ];
}

export function changeLines(changes: Change[]): Line[] {
  const lines = changes
    .slice(0, LISTED_CHANGES)
    .map(({ kind, path }): Line => [toned(CHANGE_TONES[kind], kind.padEnd(10)), path]);
  const more = changes.length - lines.length;
  return more > 0 ? [...lines, [dim(`and ${more} more`)]] : lines;
}

const PATCH_TONES: [start: RegExp, tone: Tone][] = [
  [/^(diff |\+\+\+ |--- )/, 'bold'],
  [/^@@/, 'cyan'],
  [/^\+/, 'green'],
  [/^-/, 'red'],
];

export function patchLine(line: string): Line {
  const tone = PATCH_TONES.find(([start]) => start.test(line))?.[1];
  return [tone ? toned(tone, line) : line];
}

type State = RunStatus | StageStatus | Verdict | 'damaged' | 'qualified';

const MARKS: Record<State, [symbol: string, tone: Tone]> = {
  passed: ['✓', 'green'],
  // A pass with cautions or failed stages.
  qualified: ['!', 'yellow'],
  failed: ['✗', 'red'],
  error: ['!', 'red'],
  damaged: ['!', 'red'],
  running: ['▸', 'cyan'],
  waiting: ['?', 'yellow'],
  paused: ['‖', 'yellow'],
  cancelled: ['■', 'yellow'],
  interrupted: ['■', 'yellow'],
  pending: ['·', 'dim'],
  skipped: ['–', 'dim'],
};

export function mark(state: State): Span {
  const [symbol, tone] = MARKS[state];
  return toned(tone, symbol);
}

export function word(state: State): Span {
  return toned(MARKS[state][1], state);
}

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
