import { followNamedRun } from '../arguments/find-run';
import type { Context } from '../context';
import { bold, dim, paragraphs, WRAP } from '../terminal/line';
import { valueLines } from '../views/fields';
import { outcomeLines, titled } from '../views/run';
import { stageLines } from '../views/stage-table';
import { ago } from '../views/units';

export async function status(context: Context, [id]: string[]): Promise<void> {
  const { run } = await followNamedRun(context, id);
  if (context.json) return context.out.json(run);
  const facts = ` (${context.path(run.pipeline)}), started ${ago(run.started)}`;
  const reviews =
    run.waiting.length > 0
      ? await (await import('../views/review')).reviewLines(context, run, run.waiting)
      : [];
  context.out.print(
    paragraphs(
      [[WRAP, 'Run ', bold(run.id), ` of ${run.name}`, dim(facts)]],
      titled('Inputs', valueLines(run.inputs)),
      stageLines(run),
      reviews,
      outcomeLines(context, run),
    ),
  );
}
