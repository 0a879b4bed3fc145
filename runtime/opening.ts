// What comes before a run's first act: its own worktree is made fit to work in, and its hooks run.
import { restore } from './acts/restore';
import type { Claim } from './claim';
import { restoreAct } from './core/restores';
import { type Hooks, owesStopHook } from './hooks';
import type { Recorder } from './recorder';
import { isPrepared, markPrepared } from './workspace/worktrees';

/** Gives why the run cannot go on, if it cannot. */
export async function openRun(
  recorder: Recorder,
  claim: Claim,
  hooks: Hooks,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { dir, location, plan, progress } = recorder.state;
  const { files, spared } = claim;
  const fresh = location.worktree && !isPrepared(location.worktree) ? location.worktree : undefined;
  if (fresh && progress.restore)
    await restore(restoreAct(null, progress.restore), { recorder, world: claim, quiet: true });

  const commands = plan.hooks.start || (fresh && plan.isolation.setup) || owesStopHook(dir);
  const before = commands ? await files?.snapshot() : undefined;
  let refusal = fresh && (await hooks.setUp(claim.workspace, signal));
  if (fresh && !refusal && !signal.aborted) markPrepared({ path: fresh.path, owner: dir });
  await hooks.stop('interrupted', signal);
  if (!refusal && !signal.aborted) refusal = await hooks.start(signal);
  if (files && before) {
    // What these write, such as a server's pid, is about now and not about a checkpoint, so restores spare it.
    for (const { path } of await files.changes(before, await files.snapshot())) spared.add(path);
  }
  return refusal;
}
