import { briefNames } from '../../runtime/git/coverage/newly-ignored';
import { exportRun } from '../../runtime/operations/bundles/export';
import { namedRun } from '../arguments/find-run';
import type { Context } from '../context';
import { bold, WRAP } from '../terminal/line';
import { size } from '../views/units';

export async function exportCommand(context: Context, [id, file = '']: string[]): Promise<void> {
  const done = await exportRun(namedRun(id), file);
  if (context.json) context.out.json(done);
  else
    context.out.print([
      [WRAP, 'Wrote run ', bold(done.id), ` to ${context.path(done.file)} (${size(done.bytes)}).`],
    ]);
  if (done.leftOut.length > 0 && !context.json)
    context.out.print([
      [WRAP, `It leaves out files that the run has come to ignore: ${briefNames(done.leftOut).join(', ')}.`],
    ]);
}
