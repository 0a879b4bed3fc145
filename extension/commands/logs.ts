import type { RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { pickTarget } from '../pick-target';

const WORDING = { title: 'Show Logs', none: 'No run has logs yet.' };

export async function logs(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.logs', WORDING));
  if (target) context.logs.show(target, await context.server.ask('pawl/runFolder', target));
}
