import type { RunTarget } from '../../server/protocol';
import type { Context } from '../context';

export async function logs(context: Context, target: RunTarget): Promise<void> {
  context.logs.show(target, await context.server.ask('pawl/runFolder', target));
}
