import { storeError } from '../errors';
import { storeOfRun } from '../store/layout';
import type { Request } from '../summary';
import { type Diff, readDiff } from '../workspace/diff';
import { Fold } from './fold';

/** What an approver is shown: all that the stage has changed. Null without file checkpoints. */
export async function readReview(dir: string, request: Request): Promise<Diff | null> {
  const node = new Fold(dir).state.progress.byPath.get(request.stage);
  const from = node?.base ?? node?.attempt?.base;
  const to = node?.attempt?.checked;
  if (!from || !to) return null;
  return readDiff(storeOfRun(dir), from, to).catch((error) => Promise.reject(storeError(error, dir)));
}
