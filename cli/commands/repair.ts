import { repairRun } from '../../runtime/operations/repair';
import { namedRun } from '../arguments/find-run';
import type { Context } from '../context';
import { paragraphs } from '../terminal/line';
import { outcomeLines } from '../views/run';
import { prose } from '../views/text';

export async function repair(context: Context, [id]: string[]): Promise<void> {
  const { run, cut } = await repairRun(namedRun(id));
  const said = cut
    ? `Cut the journal before line ${cut.line}. What it was is kept in ${context.path(cut.copy)}.\n` +
      'No file in the workspace was changed. Work that may run only once is now in doubt, unless it was seen to finish.'
    : 'The journal is sound, so nothing was changed.';
  context.human.print(paragraphs(prose(said), outcomeLines(context, run)));
  if (context.json) context.out.json({ ...run, cut });
}
