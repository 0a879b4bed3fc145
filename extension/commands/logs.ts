import type { RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { showOutput } from '../outcome';
import { pickTarget } from '../runs';

const WORDING = { title: 'Show Logs', none: 'No run has logs yet.' };

export async function logs(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.logs', WORDING));
  if (!target) return;
  const { run, stage } = target;
  const flags = stage ? ['--stage', stage] : [];
  const cwd = await context.server.ask('pawl/runFolder', target);
  const { stdout, stderr } = await context.cli.start(cwd, ['logs', ...flags, '--', run.id]);
  showOutput(context, stdout + stderr);
}
