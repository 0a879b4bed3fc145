// Which files a person was last shown for each request. Like a review's tab, it outlives a reload.
import type { RequestTarget, SeenFiles } from '../../server/protocol';
import type { Context } from '../context';
import { keyOf } from '../requests';

const STATE_KEY = 'reviewedFiles';
const MOST_KEPT = 50;
type Seen = [key: string, files: SeenFiles][];

const all = ({ extension }: Context): Seen => extension.workspaceState.get<Seen>(STATE_KEY, []);

export function seenFiles(context: Context, target: RequestTarget): SeenFiles | undefined {
  return new Map(all(context)).get(keyOf(target));
}

export function noteSeen(
  context: Context,
  target: RequestTarget,
  { now, versions }: SeenFiles,
): Thenable<void> {
  const others = all(context).filter(([key]) => key !== keyOf(target));
  const kept: Seen = [...others.slice(-MOST_KEPT), [keyOf(target), { now, versions }]];
  return context.extension.workspaceState.update(STATE_KEY, kept);
}
