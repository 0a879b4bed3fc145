import { count } from '../../compiler/reporting/wording';
import { type CollectOptions, collectGarbage } from '../../runtime/operations/gc/gc';
import { locateStore } from '../../runtime/store/find-store';
import type { Context } from '../context';
import { noticeLine } from '../progress/progress';
import { indent } from '../terminal/line';
import { size } from '../views/units';

export async function gc(context: Context, _args: string[], options: CollectOptions): Promise<void> {
  const collection = await collectGarbage(locateStore(process.cwd()), options);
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
