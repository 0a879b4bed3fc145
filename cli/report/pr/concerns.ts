// What a reviewer must not miss: what failed or is unfinished, cautions, and checks that were changed.
import { groupBy } from '../../../compiler/group-by';
import { holdsStages } from '../../../compiler/kinds';
import { count } from '../../../compiler/reporting/wording';
import { failedStages } from '../../../runtime/reading/cautions';
import type { Proposal } from '../../../runtime/reading/report/proposal';
import type { Report } from '../../../runtime/reading/report/shape';
import { type Caution, type RunStatus, writtenPath } from '../../../runtime/summary';
import { type Failure, failuresOf } from '../condense';
import { block, prose, text } from '../markdown-text';
import { planChange, waitsFor } from '../wording';
import { folded, places, within } from './parts';

const ROOM = { unfinished: 6000, outputs: 4000, cautions: 5000 };
const MOST_OUTPUTS = 3;
const OUTPUT_LINES = 12;

const STATUSES: Record<Exclude<RunStatus, 'passed'>, string> = {
  failed: 'failed',
  waiting: 'is waiting for a person',
  paused: 'is paused',
  running: 'is still going',
  cancelled: 'was cancelled',
  interrupted: 'was interrupted',
};

/** An alert for the top. Empty unless the work is incomplete, or the description no longer fits the branch. */
export function warning({ report, result }: Proposal): string {
  const failed = failedStages(report).length;
  const lines = [
    report.status !== 'passed'
      ? `This is not finished: the run that makes it ${STATUSES[report.status]}.`
      : failed > 0 && `This is not complete: ${count(failed, 'stage')} failed, as “Not done” explains.`,
    result?.moved &&
      'The branch has moved since the run. Only what the run committed is described and was checked.',
  ].filter(Boolean);
  return lines.length > 0 ? `> [!WARNING]\n> ${lines.join(' ')}` : '';
}

/** All that one stage failed on. */
type StageFailures = [Failure, ...Failure[]];

export function notDone(proposal: Proposal): string[] {
  const { report } = proposal;
  const failures = failuresOf(report).filter(({ check }) => !check?.advisory);
  const byStage = [...groupBy(failures, ({ stage }) => stage).values()] as StageFailures[];
  const groups = [
    ...groupBy(byStage, (own) => `${writtenPath(own[0].stage.id)}\n${failureText(proposal, own)}`).values(),
  ] as [StageFailures, ...StageFailures[]][];
  const isUnexplained = report.status === 'failed' && failures.length === 0;
  const items = [
    ...(isUnexplained && report.reason ? [prose(report.reason, 400)] : []),
    ...groups.map(
      (alike) =>
        `${places(
          alike.map(([{ stage }]) => stage.id),
          40,
        )} ${failureText(proposal, alike[0])}`,
    ),
    ...report.waiting.map((request) => `${places([request.stage])} ${waitsFor(request)}.`),
    ...unfinished(report),
  ];
  const outputs = groups.slice(0, MOST_OUTPUTS).flatMap(([[{ stage, check }]]) => {
    const { output } = check ?? stage;
    const keep = check?.evidence === 'tests' ? 'first' : 'last';
    return output?.trim() ? `${places([stage.id])}:\n\n${block(output, OUTPUT_LINES, keep)}` : [];
  });
  return [
    within(
      items.map((item) => `- ${item}`),
      ROOM.unfinished,
      'item',
    ),
    outputs.length > 0 ? folded('Output', within(outputs, ROOM.outputs, 'output', '\n\n')) : '',
  ];
}

function failureText({ work }: Proposal, own: StageFailures): string {
  const [{ stage, check }] = own;
  const tries = stage.attempts > 1 ? ` after ${stage.attempts} attempts` : '';
  const lead = check?.rechecked ? 'passed, but no longer meets' : `failed${tries}${check ? ' on' : '.'}`;
  const more = own.length > 1 ? ` and ${count(own.length - 1, 'more requirement')}.` : '';
  const sentence = check && `“${prose(more ? check.text.replace(/\.$/, '') : check.text, 300)}”${more}`;
  return [
    lead,
    sentence,
    prose((check ? check.message : stage.reason) ?? '', 300),
    work[stage.id]?.leftOut && 'That work is left out.',
  ]
    .filter(Boolean)
    .join(' ');
}

function unfinished({ stages, waiting }: Report): string[] {
  const asking = new Set(waiting.map(({ stage }) => stage));
  const parents = new Set(stages.map(({ parent }) => parent));
  const byId = new Map(stages.map((stage) => [stage.id, stage]));
  // What follows a failure in its own group is explained by that.
  const open = stages.filter(
    ({ id, kind, status, parent }) =>
      !['passed', 'failed', 'skipped'].includes(status) &&
      !asking.has(id) &&
      !(holdsStages(kind) && parents.has(id)) &&
      !(parent?.endsWith(']') && byId.get(parent)?.status === 'failed'),
  );
  return [...groupBy(open, ({ attempts }) => (attempts > 0 ? 'Not finished' : 'Not started'))].map(
    ([words, some]) =>
      `${words}: ${places(
        some.map(({ id }) => id),
        20,
      )}.`,
  );
}

/** A caution for a reviewer, without its advice to whoever runs the pipeline. */
function cautionNote({ kind, message }: Caution): string {
  if (kind === 'no-change') return 'The agent changed no file.';
  if (kind === 'effect-kept')
    return 'Its effect happened once, before some of this work was redone, and was not repeated.';
  return `${kind === 'flaky' ? 'A check is flaky. ' : ''}${prose(message, 500)}`;
}

export function forReview({ report, work }: Proposal): string[] {
  const notes = [
    ...report.stages.flatMap(({ id, status }) =>
      status === 'passed' && !work[id]?.leftOut
        ? (work[id]?.acceptedChecks ?? []).map((note) => ({ stage: id, note: prose(note, 500) }))
        : [],
    ),
    ...report.cautions.map((caution) => ({
      // A test that was failing before is not any one instance's doing.
      stage: caution.kind === 'already-failing' ? writtenPath(caution.stage) : caution.stage,
      note: cautionNote(caution),
    })),
    ...failuresOf(report).flatMap(({ stage, check }) =>
      check?.advisory
        ? {
            stage: stage.id,
            note: `An advisory check failed: “${prose(check.text, 300)}” ${prose(check.message ?? '', 300)}`,
          }
        : [],
    ),
    ...report.stages.flatMap(({ id, messages }) =>
      messages.map(({ by, message }) => ({
        stage: id,
        note: `${text(by, 80)} told the agent: “${prose(message, 300)}”`,
      })),
    ),
  ];
  const items = [...groupBy(notes, ({ note }) => note)].map(
    ([note, alike]) => `- ${places([...new Set(alike.map(({ stage }) => stage))])}: ${note}`,
  );
  const plan = report.planChanges.length > 0 ? [`- ${text(planChange(report), 400)}`] : [];
  return [within([...plan, ...items], ROOM.cautions, 'note')];
}
