import type { RunSummary, RunTarget } from '../../server/protocol';
import { call, onRun } from '../call';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { notify } from '../prompts';

export async function pause(context: Context, target: RunTarget): Promise<void> {
  const done = await call<RunSummary>(context, await onRun(context, 'pause', target));
  if (done?.reply.status === 'running')
    notify('info', `${done.reply.name} will pause at its next checkpoint.`);
}

export async function cancel(context: Context, target: RunTarget): Promise<void> {
  await driveRun(context, 'cancel', target);
}
