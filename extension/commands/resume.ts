import type { RunTarget, Targets } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { saveEdits } from '../files';
import { pickTarget } from '../pick-target';
import { choose } from '../prompts';

export async function resume(context: Context, given?: Targets['pawl.resume']): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.resume'));
  if (target && (await saveEdits()))
    await driveRun(context, 'resume', target, target.until ? ['--until', target.until] : []);
}

export async function resumeTo(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.resume'));
  if (!target) return;
  const until = target.stage ?? (await pickStage(context, target));
  if (until) await resume(context, { run: target.run, until });
}

async function pickStage({ server }: Context, target: RunTarget): Promise<string | undefined> {
  const { stages } = await server.ask('pawl/runChoices', target);
  const ahead = stages.filter(({ commands }) => commands.includes('pawl.resumeTo'));
  if (ahead.length === 0)
    throw new Error(`Every stage of run ${target.run.id} has begun. Resume it to its end.`);
  const choices = ahead.map(({ id }) => ({ value: id, label: id }));
  return choose(`Resume ${target.run.name}`, 'Choose the stage to pause after', choices);
}
