import type { RunSummary, RunTarget } from '../../server/protocol';
import { call, onRun } from '../call';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { pickTarget } from '../pick-target';
import { notify } from '../prompts';

const PAUSE = { title: 'Pause Run', none: 'No run is running, so there is none to pause.' };

export async function pause(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.pause', PAUSE));
  const done = target && (await call<RunSummary>(context, await onRun(context, 'pause', target)));
  if (done?.reply.status === 'running')
    notify('info', `${done.reply.name} will pause at its next checkpoint.`);
}

const CANCEL = { title: 'Cancel Run', none: 'No run is running or waiting, so there is none to cancel.' };

export async function cancel(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.cancel', CANCEL));
  if (target) await driveRun(context, 'cancel', target);
}
