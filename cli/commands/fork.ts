import type { Given } from '../../runtime/operations/arguments';
import { forkRun } from '../../runtime/operations/fork';
import type { RunEvent } from '../../runtime/progress';
import { namedRunAfterRewind } from '../arguments/find-run';
import { readAssignments, type TargetFlags, targetOf } from '../arguments/flags';
import type { Context } from '../context';
import { refusal } from '../failure';
import { noticeLine } from '../progress/progress';
import { printOutcome } from '../views/run';

interface ForkFlags extends TargetFlags {
  id?: string;
  input?: string[];
  set?: string[];
}

function readOutputs(assignments: string[] = []): Record<string, Given> {
  const stages = new Map<string, Given>();
  for (const [name, value] of Object.entries(readAssignments(assignments, '--set', 'stage.output'))) {
    const [, stage, output] = /^(.+)\.([^.]+)$/s.exec(name) ?? [];
    if (!stage || !output)
      throw refusal('usage', `--set takes stage.output=value, but got "${name}=${value}".`);
    stages.set(stage, { text: { ...stages.get(stage)?.text, [output]: value } });
  }
  return Object.fromEntries(stages);
}

export async function fork(context: Context, [id]: string[], flags: ForkFlags): Promise<void> {
  const target = targetOf(flags, id);
  const options = {
    id: flags.id,
    remote: context.remote,
    inputs: { text: readAssignments(flags.input) },
    outputs: readOutputs(flags.set),
    observer(event: RunEvent): void {
      if (event.type === 'notice' && event.level === 'warning') context.human.print([noticeLine(event)]);
    },
  };
  const run = await forkRun(await namedRunAfterRewind(context, id), target, options);
  context.human.print([
    ['The fork works in this folder, which has no ignored files:'],
    ['  ', run.workspace],
    [],
  ]);
  printOutcome(context, run);
}
