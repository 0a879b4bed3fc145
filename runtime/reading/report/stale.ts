// Which passes were judged on files that have changed since.

import { join } from 'node:path';
import type { Coverage } from '../../core/event-fields';
import { beforeTicks } from '../../core/proofs';
import type { WorktreeState } from '../../core/stage-state';
import type { State } from '../../core/state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { compareAll } from '../../git/checkpoints/diff';
import { GitError } from '../../git/plumbing/run-git';
import { isView } from '../../store/layout';
import { workingFolder } from '../../store/run-location';
import { withScratchStore } from '../scratch-store';
import type { Baseline, Check } from './shape';

const NAMED_PATHS = 5;
/** Each comparison can list every file, so past this many trees a report says only that they differ. */
const MOST_COMPARED = 200;

/** Marks those checks as stale, and gives the files that they were compared with. */
export async function markStaleChecks(state: State, checks: Check[], isReport: IsReport): Promise<Baseline> {
  const { coverage, progress } = state;
  const { tree } = progress.workspace;
  if (!coverage || !tree) return { source: 'none', tree: null, reason: null };

  return withCurrentFiles(state, { coverage, tree }, isReport, async ({ baseline, store, files }) => {
    const byTree = new Map<string, Check[]>();
    const withoutSetup = setupRemover(files);
    for (const check of checks) {
      if (check.verdict !== 'passed' || !check.tree) continue;
      const worktree = !check.rechecked && progress.byPath.get(check.stage)?.directory.worktree;
      const judged = worktree ? await withoutSetup(worktree, check.tree) : check.tree;
      if (beforeTicks(progress.rechecks, judged) === beforeTicks(progress.rechecks, baseline.tree)) continue;
      if (!byTree.get(judged)?.push(check)) byTree.set(judged, [check]);
    }
    const pairs = [...byTree.keys()].slice(0, MOST_COMPARED).map((from) => ({ from, to: baseline.tree }));
    const found = await compareAll(store, pairs);
    for (const [index, stale] of [...byTree.values()].entries()) {
      const changes = found[index];
      const paths = (changes ?? []).slice(0, NAMED_PATHS).map(({ path }) => path);
      for (const check of stale)
        Object.assign(check, { standing: 'stale', changed: { count: changes?.length ?? null, paths } });
    }
    return baseline;
  });
}

/** What `isolation.setup` wrote in a worktree is never merged, so the workspace is not expected to have it. */
function setupRemover(files: Checkpoints): (worktree: WorktreeState, tree: string) => Promise<string> {
  const known = new Map<string, string>();
  // Where that cannot be undone the tree stands as it was judged, which can only overstate what has changed.
  return async ({ from, origin }, tree) => {
    if (!from || !origin || from === origin) return tree;
    const key = `${from} ${origin} ${tree}`;
    if (!known.has(key) && known.size < MOST_COMPARED) {
      const merged = await files.merge(origin, from, tree).catch(() => ({ tree }));
      known.set(key, 'tree' in merged ? merged.tree : tree);
    }
    return known.get(key) ?? tree;
  };
}

/** The workspace as it is now. */
interface CurrentFiles {
  baseline: Baseline & { tree: string };
  /** The scratch store, and its checkpoints. */
  store: string;
  files: Checkpoints;
}

/** Whether an absolute path is the report itself, which must not count as a change. */
export type IsReport = (file: string) => boolean;

function withCurrentFiles<T>(
  { dir, location }: State,
  run: { coverage: Coverage; tree: string },
  isReport: IsReport,
  use: (present: CurrentFiles) => Promise<T>,
): Promise<T> {
  const source = location.worktree ? 'worktree' : 'workspace';
  return withScratchStore(dir, workingFolder(dir, location), run.coverage, async ({ store, files, root }) => {
    const fallBack = (reason: string): CurrentFiles['baseline'] => ({
      source: 'checkpoint',
      tree: run.tree,
      reason,
    });
    if (!root)
      return use({
        store,
        files,
        baseline: fallBack(`The ${source} is ${isView(dir) ? 'in another clone' : 'gone'}.`),
      });
    const baseline = await look(files, run.tree, (path) => isReport(join(root, path))).then(
      (tree): CurrentFiles['baseline'] => ({ source, tree, reason: null }),
      (error) => (error instanceof GitError ? fallBack(`${error.message}.`) : Promise.reject(error)),
    );
    return use({ store, files, baseline });
  });
}

async function look(files: Checkpoints, last: string, isReport: IsReport): Promise<string> {
  const now = await files.snapshot();
  // Where the store has lost the last checkpoint, the snapshot is still worth having.
  return files.withPathsFrom(now, last, isReport).catch(() => now);
}
