import { tellAgent } from '../../runtime/operations/tell';
import { runToChange } from '../arguments/find-run';
import type { Context } from '../context';
import { bold, WRAP } from '../terminal/line';
import { nextForRun } from '../views/next-commands';

export async function tell(
  context: Context,
  [id]: string[],
  flags: { message: string; stage?: string },
): Promise<void> {
  const { run, stage } = await tellAgent(await runToChange(context, id), flags, context.remote);
  const isWorking = run.status === 'running' && !run.stages.find((each) => each.id === stage)?.limit;
  context.human.print([
    [
      WRAP,
      'The agent of ',
      bold(stage),
      isWorking ? ' is being given the message.' : ' will get the message when it goes on.',
    ],
    [],
    ...nextForRun(context, run),
  ]);
  if (context.json) context.out.json(run);
}
