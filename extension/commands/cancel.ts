import type { RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { pickTarget } from '../runs';

const WORDING = { title: 'Cancel Run', none: 'No run is running or waiting, so there is none to cancel.' };

export async function cancel(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.cancel', WORDING));
  if (target) await driveRun(context, 'cancel', target);
}
