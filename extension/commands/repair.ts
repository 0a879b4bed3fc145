import type { DamagedTarget, RunSummary } from '../../server/protocol';
import { call } from '../call';
import type { Context } from '../context';
import { type Choice, choose, notify, showDialog } from '../prompts';

/** How many recent runs of each pipeline are searched for damage. The Runs view reaches the rest. */
const SEARCHED = 30;
const EFFECT =
  'Its journal is cut at the last sound record, and a copy is kept. No file in the workspace changes. ' +
  'Work that may run only once is then in doubt, unless it was seen to finish.';

export async function repair(context: Context, given?: DamagedTarget): Promise<void> {
  const target = given ?? (await pickDamaged(context));
  if (!target || !(await showDialog(`Repair run ${target.id}?`, EFFECT, ['Repair']))) return;
  const { id } = target;
  const cwd = await context.server.ask('pawl/storeFolder', target);
  const done = await call<RunSummary>(context, { name: id, cwd, command: 'repair', subjects: [id] });
  if (done) notify('info', `Repaired run ${id}. Its status is ${done.reply.status}.`, done.output);
}

async function pickDamaged({ server, pipelines }: Context): Promise<DamagedTarget | undefined> {
  await pipelines.list();
  const choices: Choice<DamagedTarget>[] = [];
  for (const { uri, name } of pipelines.all) {
    for (const run of (await server.ask('pawl/runs', { uri, limit: SEARCHED })).runs) {
      if ('damage' in run && !run.newer)
        choices.push({ value: { uri, id: run.id }, label: run.id, description: name, detail: run.damage });
    }
  }
  if (choices.length === 0) notify('info', 'No recent run is damaged.');
  return choices.length > 1 ? choose('Repair Damaged Run', 'Choose a run', choices) : choices[0]?.value;
}
