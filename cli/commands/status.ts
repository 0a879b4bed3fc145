import type { RunSummary } from '../../runtime/summary';
import { followNamedRun } from '../arguments/find-run';
import type { Context } from '../context';
import { bold, dim, type Line, paragraphs, WRAP } from '../terminal/line';
import { valueLines } from '../views/fields';
import { outcomeLines, titled } from '../views/run';
import { changeLines, stageLines } from '../views/stage';
import { ago } from '../views/units';

const MOST_REVIEWS = 5;

/** The files that each waiting approval is about. */
function reviews(run: RunSummary): Promise<Line[][]> {
  return Promise.all(
    run.waiting
      .filter(({ kind }) => kind === 'approval')
      .slice(0, MOST_REVIEWS)
      .map(async (request) => {
        const { readReview } = await import('../../runtime/reading/diff');
        const review = await readReview(run.dir, request);
        return titled(`Files changed by ${request.stage}`, changeLines(review?.changes ?? []));
      }),
  );
}

export async function status(context: Context, [id]: string[]): Promise<void> {
  const { run } = await followNamedRun(context, id);
  if (context.json) return context.out.json(run);
  const facts = ` (${context.path(run.pipeline)}), started ${ago(run.started)}`;
  context.out.print(
    paragraphs(
      [[WRAP, 'Run ', bold(run.id), ` of ${run.name}`, dim(facts)]],
      titled('Inputs', valueLines(run.inputs)),
      stageLines(run.stages),
      ...(await reviews(run)),
      outcomeLines(context, run),
    ),
  );
}
