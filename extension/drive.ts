// Starts or continues a run through the command line, and notifies the user of the outcome.
import type { RequestTarget, RunSummary, RunTarget } from '../server/protocol';
import { call, type Invocation, onRun } from './call';
import type { Context } from './context';
import { button, notifyOutcome } from './outcome';

export async function drive(context: Context, invocation: Invocation): Promise<void> {
  const done = await call<RunSummary>(context, {
    ...invocation,
    recovery: { Resume: button('pawl.resume') },
  });
  if (done) notifyOutcome(done.reply, done.output);
}

export async function driveRun(
  context: Context,
  command: string,
  target: RunTarget | RequestTarget,
  flags: string[] = [],
): Promise<void> {
  return drive(context, await onRun(context, command, target, flags));
}
