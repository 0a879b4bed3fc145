import type { RunSummary, RunTarget } from '../../server/protocol';
import { call, onRun } from '../call';
import type { Context } from '../context';
import { notify } from '../prompts';
import { pickTarget } from '../runs';

const WORDING = { title: 'Pause Run', none: 'No run is running, so there is none to pause.' };

export async function pause(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.pause', WORDING));
  const done = target && (await call<RunSummary>(context, await onRun(context, 'pause', target)));
  if (done?.reply.status === 'running')
    notify('info', `${done.reply.name} will pause at its next checkpoint.`);
}
