import type { Decision } from '../../runtime/operations/decide';
import { readReview } from '../../runtime/reading/review';
import type { Request, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { indent, paragraphs } from '../terminal/line';
import { linesOf } from '../terminal/text';
import { patchLine } from '../views/patch';
import { requestLines, titled } from '../views/run';
import { changeLines, criterionLines, prose } from '../views/stage';
import { choose, type } from './ask';

export async function askApproval(
  context: Context,
  run: RunSummary,
  request: Request,
  signal: AbortSignal,
): Promise<Decision | null> {
  const review = await readReview(run.dir, request);
  const stage = run.stages.find(({ id }) => id === request.stage);
  const others = stage?.criteria.filter(({ id }) => id !== request.criterion);
  const changes = review?.changes.length === 0 ? [['None']] : changeLines(review?.changes ?? []);
  context.out.print(
    paragraphs(
      requestLines(request),
      indent(titled('The agent said', stage?.reply ? prose(stage.reply) : [])),
      indent(titled('Other criteria', others?.flatMap(criterionLines) ?? [])),
      indent(titled('Changed files', changes)),
    ),
  );
  // An Enter that was typed while the run worked picks the first choice, which must not be to approve.
  const labels = new Map([
    ...(review?.patch ? [['diff', 'Show the diff'] as const] : []),
    ['later', 'Leave it waiting'],
    ['approve', 'Approve'],
    ['reject', 'Reject'],
  ]);
  for (;;) {
    const choice = await choose('What is your decision?', labels, signal);
    if (choice === 'approve') return { kind: 'approve' };
    if (choice === 'reject') {
      const problem = (answer: string): string | null =>
        answer.trim() ? null : 'A rejection needs a reason.';
      const comment = await type('What must change?', problem, signal);
      return comment === null ? null : { kind: 'reject', comment };
    }
    if (choice !== 'diff') return null;
    context.out.print([[], ...linesOf(review?.patch ?? '').map(patchLine)]);
  }
}
