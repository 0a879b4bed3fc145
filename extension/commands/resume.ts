import type { RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { pickTarget } from '../runs';
import { saveEdits } from '../pipelines';

const WORDING = { title: 'Resume Run', none: 'No run is interrupted, failed or cancelled, so there is none to resume.' };

export async function resume(context: Context, given?: RunTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.resume', WORDING));
  if (target && (await saveEdits())) await driveRun(context, 'resume', target);
}
