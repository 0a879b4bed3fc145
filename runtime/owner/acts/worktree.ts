// Gives an isolated stage its worktree, with the changes that it has made so far.

import type { ActOf } from '../../core/actions';
import type { Tree } from '../../core/event-fields';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import type { ActContext } from './act-context';

export async function isolate(act: ActOf<'isolate'>, { recorder, world, signal }: ActContext): Promise<void> {
  const { stage, worktree } = act;
  if (act.reuse && (await world.worktrees.reopen(worktree))) {
    recorder.record({ type: 'worktree-opened', stage, built: null });
    return;
  }
  const outcome = await world.worktrees.build(act, signal);
  if (!outcome) return;
  if (outcome !== 'built') {
    recorder.record({ type: 'worktree-opened', stage, failure: outcome });
    return;
  }
  const { files } = world.worktrees.runner(worktree);
  if (!files) throw new Error('An isolated stage needs file checkpoints');
  // What set-up wrote is not the stage's work, so it is never merged back.
  const origin = await files.snapshot();
  const brought = act.changes ? await bringIn(files, origin, act.changes) : { tree: origin };
  recorder.record({ type: 'worktree-opened', stage, built: { origin, ...brought } });
  // Marked last, or one that was built again could be reused with the origin of the one before it.
  recorder.flush();
  await world.worktrees.markReady(act);
}

/** The tree is null if the changes conflict with these files. */
async function bringIn(
  files: Checkpoints,
  current: string,
  { origin, tree: latest, earlier }: NonNullable<ActOf<'isolate'>['changes']>,
): Promise<{ tree: Tree; moved?: Record<string, string> }> {
  const moved: Record<string, string> = {};
  for (const old of current === origin ? [] : new Set([latest, ...earlier])) {
    const merged = await files.merge(origin, current, old);
    if ('conflicts' in merged) return { tree: null };
    moved[old] = merged.tree;
  }
  const tree = moved[latest] ?? latest;
  await files.restore((await files.prepareRestore(current, tree)).rescue, tree);
  return { tree, moved };
}
