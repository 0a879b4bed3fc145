import { basename } from 'node:path';
import { PawlError } from '../../runtime/errors';
import { findWithRemote } from '../../runtime/operations/sharing/find';
import { isRewinding, pendingRewind } from '../../runtime/reading/rewinds';
import { findRun, RunFollower, unlessRefused } from '../../runtime/reading/runs';
import { locateStore, type Store } from '../../runtime/store/find-store';
import { isView } from '../../runtime/store/layout';
import type { RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { toned, WRAP } from '../terminal/line';

/** The folder of the run that a command names, or else of the latest in this workspace. */
export function namedRun(id: string | undefined): string {
  const folder = process.cwd();
  return findRun(locateStore(folder), id, folder);
}

/** What `find` finds in the store and, if one was named, in the remote. Only the run `id` is fetched, if it is given. */
export function findShared<T>(
  context: Context,
  id: string | undefined,
  find: (store: Store) => T,
  { folder = process.cwd(), store = locateStore(folder) }: { folder?: string; store?: Store } = {},
): Promise<T> {
  const warn = (message: string): void =>
    context.err.print([[toned('yellow', 'warning'), ': ', WRAP, message]]);
  return findWithRemote(store, { remote: context.remote, folder, id, warn }, find);
}

/** Like `namedRun`, but gives the run's view if a remote has more of it. */
export function namedSharedRun(context: Context, id: string | undefined): Promise<string> {
  return findShared(context, id, (store) => findRun(store, id, process.cwd()));
}

/** Like `namedSharedRun`, but first finishes an interrupted rewind of the run, if that is possible. */
export async function namedRunAfterRewind(context: Context, id: string | undefined): Promise<string> {
  const dir = await namedSharedRun(context, id);
  if (!isView(dir) && isRewinding(dir)) await finishPendingRewind(context, dir);
  return dir;
}

/** For a command that changes a run. With no id, a run that this clone has comes before a teammate's later one. */
export function runToChange(context: Context, id: string | undefined): Promise<string> {
  const own = id === undefined && context.remote !== undefined && unlessRefused(() => namedRun(undefined));
  return namedRunAfterRewind(context, own ? basename(own) : id);
}

/** Like `namedRunAfterRewind`, but also reads the run, with one pass over its journal. */
export async function followNamedRun(
  context: Context,
  id: string | undefined,
): Promise<{ follower: RunFollower; run: RunSummary }> {
  const follower = new RunFollower(await namedSharedRun(context, id));
  const { state, run } = follower.readWhole();
  if (isView(follower.dir) || !pendingRewind(state)) return { follower, run };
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
