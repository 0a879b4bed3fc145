// Which passes were judged on files that have changed since.
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Coverage } from '../../core/event-fields';
import type { WorktreeState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { type Checkpoints, openCheckpoints } from '../../git/checkpoints/checkpoints';
import { compareAll } from '../../git/checkpoints/diff';
import { excludePath } from '../../git/coverage/covered-files';
import { GitError } from '../../git/plumbing/run-git';
import { storeOfRun } from '../../store/layout';
import { isInside, portable, workingFolder } from '../../store/run-location';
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
      if (judged === baseline.tree) continue;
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

// The workspace as it is now. It is saved in a scratch store that borrows the run's objects, so
// the real store gains nothing and no lock is needed.

interface CurrentFiles {
  baseline: Baseline & { tree: string };
  /** The scratch store, and its checkpoints. */
  store: string;
  files: Checkpoints;
}

/** Whether an absolute path is the report itself, which must not count as a change. */
export type IsReport = (file: string) => boolean;

async function withCurrentFiles<T>(
  { dir, location }: State,
  run: { coverage: Coverage; tree: string },
  isReport: IsReport,
  use: (present: CurrentFiles) => Promise<T>,
): Promise<T> {
  const real = realpathSync.native(storeOfRun(dir));
  const store = realpathSync.native(mkdtempSync(join(tmpdir(), 'pawl-report-')));
  try {
    const source = location.worktree ? 'worktree' : 'workspace';
    const folder = workingFolder(dir, location);
    const root = existsSync(folder) ? realpathSync.native(folder) : null;
    const coverage =
      root && isInside(root, real) ? excludePath(run.coverage, portable(root, real)) : run.coverage;
    const files = await openCheckpoints({ store, root: root ?? real, coverage, lockFds: [] });
    writeFileSync(join(store, 'files.git/objects/info/alternates'), `${join(real, 'files.git/objects')}\n`);
    const fallBack = (reason: string): CurrentFiles['baseline'] => ({
      source: 'checkpoint',
      tree: run.tree,
      reason,
    });
    if (!root) return await use({ store, files, baseline: fallBack(`The ${source} is gone.`) });
    const baseline = await look(files, run.tree, (path) => isReport(join(root, path))).then(
      (tree): CurrentFiles['baseline'] => ({ source, tree, reason: null }),
      (error) => (error instanceof GitError ? fallBack(`${error.message}.`) : Promise.reject(error)),
    );
    return await use({ store, files, baseline });
  } finally {
    rmSync(store, { recursive: true, force: true });
  }
}

async function look(files: Checkpoints, last: string, isReport: IsReport): Promise<string> {
  const now = await files.snapshot();
  // Where the store has lost the last checkpoint, the snapshot is still worth having.
  return files.withPathsFrom(now, last, isReport).catch(() => now);
}
