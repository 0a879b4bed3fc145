import type { RequestTarget } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { askFields } from '../fields';
import { saveEdits } from '../files';
import { decide } from '../prompts';
import { pickTarget } from '../runs';

const WORDING = { title: 'Resolve', none: 'No run has an effect in doubt.' };
const DONE = 'It Happened';
const REDO = 'Run It Again';

export async function resolve(context: Context, given?: RequestTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.resolve', WORDING));
  if (!target) return;
  const { stage, message, fields = {} } = target.request;
  const choice = await decide(`An effect of ${stage} is in doubt.`, message, [DONE, REDO]);
  if (!choice) return;
  const outputs = choice === DONE ? await askFields(context, `Outputs of ${stage}`, fields) : [];
  if (outputs && (await saveEdits()))
    await driveRun(context, 'resolve', target, [choice === DONE ? '--done' : '--redo', ...outputs]);
}
