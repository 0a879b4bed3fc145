import type { RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { saveEdits } from '../files';
import { pickTarget } from '../runs';

const WORDING = {
  title: 'Resume Run',
  none: 'No run has stopped short of its end, so there is none to resume.',
};

export async function resume(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.resume', WORDING));
  if (target && (await saveEdits())) await driveRun(context, 'resume', target);
}
