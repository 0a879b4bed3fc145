import { count } from '../../compiler/reporting/wording';
import { namedRemote } from '../../runtime/git/remote/named-remote';
import { type Collection, type CollectOptions, collectGarbage } from '../../runtime/operations/gc/gc';
import { locateStore } from '../../runtime/store/find-store';
import type { Context } from '../context';
import { refusal } from '../failure';
import { noticeLine } from '../progress/progress';
import { indent } from '../terminal/line';
import { size } from '../views/units';

interface GcFlags extends CollectOptions {
  remote?: string | true;
  takeOver?: boolean;
}

/** PAWL_REMOTE alone removes nothing from a remote: it only says which one a bare `--remote` means. */
async function collect({ remote, takeOver, remove, dryRun }: GcFlags): Promise<Collection> {
  const folder = process.cwd();
  if (remote === undefined && takeOver) throw refusal('usage', '--take-over needs --remote.');
  if (remote === undefined) return collectGarbage(locateStore(folder), { remove, dryRun });
  if (remove === undefined)
    throw refusal('usage', '--remote needs --remove RUN: runs leave a remote one by one.');
  const { removeSharedRun } = await import('../../runtime/operations/sharing/remove');
  const named = namedRemote(remote === true ? undefined : remote, folder);
  return removeSharedRun(locateStore(folder), { remove, remote: named, folder, takeOver, dryRun });
}

export async function gc(context: Context, _args: string[], flags: GcFlags): Promise<void> {
  const collection = await collect(flags);
  const { removed, kept, freedBytes, notes } = collection;
  const runs = count(removed.length, 'run');
  const outcome =
    freedBytes === null
      ? `Would remove ${runs}, and keep ${kept.length}.`
      : `Removed ${runs}, kept ${kept.length}, and freed ${size(freedBytes)}.`;
  if (context.json) context.out.json(collection);
  else
    context.out.print([
      [outcome],
      ...indent(removed.map((id) => [id])),
      ...notes.map((message) => noticeLine({ type: 'notice', level: 'info', message })),
    ]);
}
