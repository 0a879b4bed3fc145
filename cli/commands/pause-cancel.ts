import { cancelRun, pauseRun } from '../../runtime/operations/pause-and-cancel';
import type { Observer } from '../../runtime/progress';
import { runToChange } from '../arguments/find-run';
import type { Context } from '../context';
import { noticeLine } from '../progress/progress';
import { bold, WRAP } from '../terminal/line';
import { mark } from '../views/marks';
import { nextForRun } from '../views/next-commands';
import { printOutcome } from '../views/run';

export async function pause(context: Context, [id]: string[]): Promise<void> {
  const run = await pauseRun(await runToChange(context, id), context.remote);
  if (run.status !== 'running') return printOutcome(context, run);
  context.human.print([
    [mark('paused'), ' ', WRAP, 'Run ', bold(run.id), ' will pause at its next checkpoint.'],
    [],
    ...nextForRun(context, run),
  ]);
  if (context.json) context.out.json(run);
}

export async function cancel(context: Context, [id]: string[]): Promise<void> {
  const observer: Observer = (event) => {
    if (event.type === 'notice') context.human.print([noticeLine(event)]);
  };
  printOutcome(context, await cancelRun(await runToChange(context, id), observer, context.remote));
}
