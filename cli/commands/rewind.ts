import { rewindRun } from '../../runtime/operations/rewind';
import type { RunEvent } from '../../runtime/progress';
import { runToChange } from '../arguments/find-run';
import { type TargetFlags, targetOf } from '../arguments/flags';
import type { Context } from '../context';
import { noticeLine, restoreLines } from '../progress/progress';
import type { Line } from '../terminal/line';
import { nextLines, undoCommand } from '../views/next-commands';
import { outcomeLines } from '../views/run';

export async function rewind(
  context: Context,
  [id]: string[],
  flags: TargetFlags & { restore?: boolean },
): Promise<void> {
  const target = targetOf(flags, id);
  const dir = await runToChange(context, id);
  let rescue: string | undefined;
  const linesFor = (event: RunEvent): Line[] => {
    if (event.type !== 'restored') return event.type === 'notice' ? [noticeLine(event)] : [];
    ({ rescue } = event);
    if (event.changes.length > 0) return restoreLines(event, undoCommand(context));
    return nextLines(context, [{ args: ['rewind', event.run, '--to', rescue], purpose: 'undo this rewind' }]);
  };
  const run = await rewindRun(dir, target, {
    observer: (event) => context.human.print(linesFor(event)),
    discard: flags.restore,
    remote: context.remote,
    takeOver: context.takeOver,
  });
  context.human.print([[], ...outcomeLines(context, run)]);
  if (context.json) context.out.json({ ...run, rescue });
}
