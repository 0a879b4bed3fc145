// What the hook tells the agent and the person. It is short, since it fills the agent's context at each refusal.
import { count, listSome, shorten } from '../../../compiler/reporting/wording';
import type { CheckResult } from '../../../runtime/operations/check/result';
import { cautionText } from '../../../runtime/summary';
import { type Line, render } from '../../terminal/line';
import { linesOf } from '../../terminal/safe-text';
import { gateName, refusalLines, refusalText } from '../../views/check';
import { criterionLines, failedCriteria } from '../../views/stage';
import { oneLine } from '../../views/text';

const MOST_FAILURES = 4;
const MOST_LINE_CHARACTERS = 300;
const MOST_FAILURE_CHARACTERS = 1500;
const MOST_SUMMARY_CHARACTERS = 150;

export interface Passed {
  kind: 'passed';
  /** Why the pass is worth less than it seems. */
  notice: string | undefined;
}

export interface Failed {
  kind: 'failed';
  /** One line, for the person. */
  summary: string;
  /** The lines of each failure, for the agent. */
  failures: Line[][];
  /** Whether the checks, the pipeline or protected files were changed. */
  refusesChange: boolean;
}

export function verdictOfResult(result: CheckResult): Passed | Failed {
  const failures = [
    ...result.refusals.map((each) => ({ title: refusalText(each), lines: refusalLines(each, result) })),
    ...result.gates.flatMap((gate) =>
      failedCriteria(gate).map((criterion) => ({
        title: `${gateName(gate)}: ${criterion.text}`,
        lines: criterionLines({ ...criterion, text: `${gateName(gate)}: ${criterion.text}` }),
      })),
    ),
  ];
  if (failures.length === 0) return { kind: 'passed', notice: passNotice(result) };
  const titles = failures.map(({ title }) => `"${shorten(oneLine(title), MOST_SUMMARY_CHARACTERS)}"`);
  const refusesChange =
    result.refusals.length > 0 || result.gates.some((gate) => gate.ofBase && failedCriteria(gate).length > 0);
  const remedy = refusesChange ? ' (if you want that change, accept it with a commit of your own)' : '';
  return {
    kind: 'failed',
    summary: listSome(titles, 3) + remedy,
    failures: failures.map(({ lines }) => lines),
    refusesChange,
  };
}

export function pipelineFailure(message: string): Failed {
  const [first = '', ...rest] = linesOf(message);
  const lines = [[`✗ ${first}`], ...rest.map((line) => [`  ${line}`])];
  return { kind: 'failed', summary: `"${first}"`, failures: [lines], refusesChange: true };
}

function passNotice({ ok, base, cautions }: CheckResult): string | undefined {
  if (!ok) return 'Pawl found no criterion that it can check without a run, so nothing is proven.';
  if (base === null)
    return "Pawl's gates pass, but with no commit to compare with, a change to the tests would go unseen.";
  if (cautions.length === 0) return undefined;
  return `Pawl's gates pass with ${count(cautions.length, 'caution')}. ${cautions.map(cautionText).join(' ')}`;
}

export function stillFailing(summary: string): string {
  return `Pawl's gates still fail: ${summary}. The agent may stop, as no file has changed since it was told.`;
}

/** `isIdle` is for a turn that changed no file, which may have only answered a question. */
export function refusalReason({ failures, refusesChange }: Failed, isIdle: boolean): string {
  const shown = failures.slice(0, MOST_FAILURES).map((lines) => {
    const text = lines.map((line) => shorten(render(line, false), MOST_LINE_CHARACTERS)).join('\n');
    return shorten(text, MOST_FAILURE_CHARACTERS);
  });
  const more = failures.length - shown.length;
  const advice = [
    isIdle &&
      'You changed no file in this turn. If you were only asked a question, tell the user of this and stop.',
    refusesChange
      ? 'Undo your own change to those checks or files, and mend the code. If the user made that change or asked for it, leave it, and tell them that they accept it by committing it.'
      : 'Mend the code, and do not weaken the checks.',
    'If you cannot, or the user did not ask for this work, say so and stop without changing a file.',
  ];
  return [
    "Pawl's gates fail.",
    ...shown,
    ...(more > 0 ? [`… and ${more} more, which "pawl check" lists.`] : []),
    advice.filter(Boolean).join(' '),
  ].join('\n\n');
}
