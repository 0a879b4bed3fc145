import { PawlError } from '../../runtime/errors';
import { isRewinding, pendingRewind } from '../../runtime/reading/rewinds';
import { findRun, RunFollower } from '../../runtime/reading/runs';
import { locateStore } from '../../runtime/store/find-store';
import type { RunSummary } from '../../runtime/summary';
import type { Context } from '../context';

/** The folder of the run that a command names, or else of the latest in this workspace. */
export function namedRun(id: string | undefined): string {
  const folder = process.cwd();
  return findRun(locateStore(folder), id, folder);
}

/** Like `namedRun`, but first finishes an interrupted rewind of the run, if that is possible. */
export async function namedRunAfterRewind(context: Context, id: string | undefined): Promise<string> {
  const dir = namedRun(id);
  if (isRewinding(dir)) await finishPendingRewind(context, dir);
  return dir;
}

/** Like `namedRunAfterRewind`, but also reads the run, with one pass over its journal. */
export async function followNamedRun(
  context: Context,
  id: string | undefined,
): Promise<{ follower: RunFollower; run: RunSummary }> {
  const follower = new RunFollower(namedRun(id));
  const { state, run } = follower.readWhole();
  if (!pendingRewind(state)) return { follower, run };
  await finishPendingRewind(context, follower.dir);
  return { follower, run: follower.read() };
}

async function finishPendingRewind(context: Context, dir: string): Promise<void> {
  const { finishRewind } = await import('../../runtime/operations/rewind');
  const { PlainProgress } = await import('../progress/plain');
  const { undoCommand } = await import('../views/next-commands');
  const progress = new PlainProgress(context.err, undoCommand(context));
  try {
    await finishRewind(dir, (event) => progress.show(event));
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    // Only a warning: the command being run may be the fix, as `resume --restore` is.
    progress.show({ type: 'notice', level: 'warning', message: `A rewind is unfinished. ${error.message}` });
  }
  progress.stop();
}
