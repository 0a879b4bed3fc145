import { loadRun } from '../../runtime/operations/bundles/load';
import type { Context } from '../context';
import { PlainProgress } from '../progress/plain';
import { undoCommand } from '../views/next-commands';
import { printOutcome } from '../views/run';

export async function load(
  context: Context,
  [file = '']: string[],
  flags: { restore?: boolean; worktree?: boolean },
): Promise<void> {
  const progress = new PlainProgress(context.human, undoCommand(context));
  const run = await loadRun(file, process.cwd(), {
    observer: (event) => progress.show(event),
    discard: flags.restore,
    worktree: flags.worktree,
  });
  progress.stop();
  printOutcome(context, run);
}
