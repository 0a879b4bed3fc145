import { count } from '../../compiler/reporting/wording';
import type { DamagedTarget, PipelineTarget, RunTarget } from '../../server/protocol';
import { call } from '../call';
import type { Context } from '../context';
import { notify, showDialog } from '../prompts';

const LOSS =
  'Logs, checkpoints and worktrees go with a run, and cannot be brought back. Your own files stay as they are.';
const MOST_NAMED = 10;

interface Collection {
  removed: string[];
  kept: string[];
  notes: string[];
}

export async function remove(context: Context, target: RunTarget | DamagedTarget): Promise<void> {
  const { server } = context;
  const [id, cwd] =
    'run' in target
      ? [target.run.id, await server.ask('pawl/runFolder', target)]
      : [target.id, await server.ask('pawl/storeFolder', target)];
  if (!(await showDialog(`Remove run ${id}?`, LOSS, ['Remove']))) return;
  const done = await collect(context, cwd, ['--remove', id]);
  if (done) notify('info', [`Removed run ${id}.`, ...done.notes].join(' '));
}

export async function cleanUp(context: Context, target?: PipelineTarget): Promise<void> {
  const uri = target?.uri ?? (await context.pipelines.pick('Clean Up Old Runs'));
  if (!uri) return;
  const cwd = await context.server.ask('pawl/storeFolder', { uri });
  const planned = await collect(context, cwd, ['--dry-run']);
  if (!planned) return;
  const { removed } = planned;
  if (removed.length > 0) {
    const named = removed.slice(0, MOST_NAMED).join(', ') + (removed.length > MOST_NAMED ? ', …' : '');
    if (!(await showDialog(`Remove ${count(removed.length, 'old run')}?`, `${named}\n\n${LOSS}`, ['Remove'])))
      return;
  }
  // Even with no run to remove, `gc` frees unused checkpoints.
  const done = await collect(context, cwd, []);
  if (done)
    notify(
      'info',
      [`Removed ${count(done.removed.length, 'old run')}, and kept ${done.kept.length}.`, ...done.notes].join(
        ' ',
      ),
    );
}

async function collect(context: Context, cwd: string, flags: string[]): Promise<Collection | undefined> {
  return (await call<Collection>(context, { name: 'Cleaning up', cwd, command: 'gc', flags, subjects: [] }))
    ?.reply;
}
