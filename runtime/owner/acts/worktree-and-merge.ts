// Gives an isolated stage its worktree, and works out how its changes go back.
import type { ActOf } from '../../core/actions';
import type { Tree } from '../../core/events';
import { stageAt } from '../../core/state';
import type { Checkpoints } from '../../git/checkpoints';
import { type ActContext, filesAt } from './world';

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
  const files = world.worktrees.files(worktree);
  // What set-up wrote is not the stage's work, so it is never merged back.
  const origin = await files.snapshot();
  const brought = act.changes ? await bringIn(files, origin, act.changes) : { tree: origin };
  recorder.record({ type: 'worktree-opened', stage, built: { origin, ...brought } });
  // Marked last, or one that was built again could be reused with the origin of the one before it.
  recorder.flush();
  world.worktrees.markReady(worktree);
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

/** Touches no file: the tree that it records is then restored, which can be finished after a kill. */
export async function merge(
  { stage, origin, tree }: ActOf<'merge'>,
  { recorder, world }: ActContext,
): Promise<void> {
  const files = filesAt(world, stageAt(recorder.state.progress, stage).outerDirectory.worktree?.id);
  if (!files) throw new Error('A run without file checkpoints has nothing to merge');
  const from = await files.snapshot();
  const merged = await files.merge(origin, from, tree);
  recorder.record(
    'conflicts' in merged
      ? { type: 'merge-failed', stage, conflicts: merged.conflicts }
      : { type: 'merge-planned', stage, from, tree: merged.tree },
  );
}
