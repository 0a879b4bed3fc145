// Files of an isolated stage that git would commit, but that no checkpoint holds and so no merge carries.
import { join } from 'node:path';
import { listSome } from '../../compiler/reporting/wording';
import type { State } from '../core/state';
import { unignoredFiles } from '../git/coverage/unignored';
import type { TreeId } from '../git/plumbing/trees';
import { fileStamp } from '../git/worktrees/nested-repositories';
import type { WorktreeView } from '../git/worktrees/uncovered-work';
import { readNote, updateNote } from '../git/worktrees/worktrees';
import { storeOfRun } from '../store/layout';

export async function unignoredStamps(
  state: State,
  folder: string,
  tree: TreeId,
): Promise<Record<string, string>> {
  const paths = await unignoredFiles(state, storeOfRun(state.dir), folder, tree);
  return Object.fromEntries(paths.map((path) => [path, fileStamp(folder, path)]));
}

/** Why the stage must fail, if its work has written any. They are noted, so that the worktree stays. */
export async function whyUnignoredStay(
  state: State,
  view: WorktreeView,
  tree: TreeId,
): Promise<string | undefined> {
  const stamps = await unignoredStamps(state, join(view.path, view.root), tree);
  const before = readNote(view.path)?.unignored ?? {};
  const unmerged = Object.keys(stamps).filter((path) => stamps[path] !== before[path]);
  if (unmerged.length === 0) return undefined;
  updateNote(view.path, { unmerged });
  return (
    `Files that were ignored when the run started cannot be merged, and git would now commit ${listSome(unmerged)}. ` +
    `The worktree ${view.path} is kept. Stop ignoring them before you start a run, or do this in a stage without "workspace: isolated".`
  );
}

/** Those that have failed a stage, and are still there. */
export function unmergedFiles({ path, root }: WorktreeView): string[] {
  return (readNote(path)?.unmerged ?? []).filter((file) => fileStamp(join(path, root), file) !== '');
}
