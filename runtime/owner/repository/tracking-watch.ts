// Notices work that changes which files git would commit: with `git add --force`, `git rm --cached` or an ignore
// rule that it removes. Checkpoints keep the rules of the run's start, so the run's branch cannot go by them alone.
import { join, relative } from 'node:path';
import type { Tracking } from '../../core/event-fields';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import type { Checkpoints, TreeId } from '../../git/checkpoints/checkpoints';
import { checkIgnore } from '../../git/coverage/ignore-rules';
import { unignoredFiles } from '../../git/coverage/unignored';
import { lstatAt } from '../../git/plumbing/file-lookup';
import { splitFields } from '../../git/plumbing/paths';
import { runGit } from '../../git/plumbing/run-git';
import type { Repository } from '../../git/repository/repository';
import { fileStamp } from '../../git/worktrees/nested-repositories';
import { storeOfRun } from '../../store/layout';
import { workingFolder } from '../../store/run-location';

interface WorkStart {
  repository: Repository;
  folder: string;
  tracked: Set<string> | undefined;
  /** The files on disk that the branch has and checkpoints lack. */
  committed: string[];
}

export class TrackingWatch {
  private readonly starts = new Map<string, WorkStart>();
  private latest: { stamp: string; tracked: Set<string> | undefined } | undefined;
  /** The stamps of the workspace's unignored files, as the latest work left them. */
  private stamps = new Map<string, string>();

  constructor(
    private readonly state: State,
    private readonly top: string,
  ) {}

  /** `repository` is the work tree in which the stage works. */
  async begin(stage: string, repository: Repository): Promise<void> {
    const { dir, location, plan } = this.state;
    if (plan.checkpoint.files !== 'commit') return;
    const folder = join(repository.top, relative(this.top, workingFolder(dir, location)));
    const committed = [...onBranch(this.state)].filter((path) => lstatAt(folder, path));
    this.starts.set(stage, {
      repository,
      folder,
      committed,
      tracked: await this.tracked(repository, folder),
    });
  }

  end(stage: string): void {
    this.starts.delete(stage);
  }

  /** For work that has just left `tree`. `leftOut` are the unignored files that are not known to be the run's. */
  async look(
    node: StageState,
    files: Checkpoints,
    tree: TreeId,
  ): Promise<{ tracking?: Tracking; leftOut: string[] }> {
    const { state } = this;
    const start = this.starts.get(node.path);
    const earlier = node.attempt?.tracking ?? undefined;
    const now = start && (await this.tracked(start.repository, start.folder));
    if (!start?.tracked || !now || node.stage.workspace === 'read') return { tracking: earlier, leftOut: [] };
    const { folder, tracked: before } = start;

    // Such a file fails an isolated stage, since no merge carries it.
    const unignored = node.directory.worktree
      ? []
      : await unignoredFiles(state, storeOfRun(state.dir), folder, tree);
    const stamps = new Map(unignored.map((path) => [path, fileStamp(folder, path)]));
    // A file from before the run was taken up may be a person's secret, which work has only stopped ignoring.
    const isWritten = (path: string): boolean =>
      this.stamps.has(path)
        ? this.stamps.get(path) !== stamps.get(path)
        : files.stat(path).changedAt > state.ownedSince;
    const kept = new Set(earlier?.added);
    const added = unignored.filter(
      (path) => kept.has(path) || isWritten(path) || (now.has(path) && !before.has(path)),
    );
    if (!node.directory.worktree) this.stamps = stamps;

    const untracked = [...before, ...(earlier?.removed ?? [])].filter(
      (path) => !now.has(path) && lstatAt(folder, path),
    );
    const branch = onBranch(state);
    const removed = [
      // `git add` would bring back any other.
      ...(untracked.length > 0 ? await checkIgnore({ cwd: folder }, untracked) : []),
      ...[...start.committed, ...(earlier?.removed ?? [])].filter(
        (path) => branch.has(path) && !lstatAt(folder, path),
      ),
    ];
    const taken = new Set(added);
    const leftOut = unignored.filter((path) => !taken.has(path) && !branch.has(path));
    if (added.length + removed.length === 0) return { leftOut };
    return { tracking: { tree: await files.withFilesOnDisk(tree, added), added, removed }, leftOut };
  }

  private async tracked({ gitDir }: Repository, cwd: string): Promise<Set<string> | undefined> {
    const stamp = gitDir + fileStamp(gitDir, 'index');
    if (this.latest?.stamp === stamp) return this.latest.tracked;
    // Work may have broken its repository, which is no reason to lose its result.
    const tracked = await runGit({ cwd }, ['ls-files', '-z']).then(
      (listing) => new Set(splitFields(listing)),
      () => undefined,
    );
    this.latest = { stamp, tracked };
    return tracked;
  }
}

/** The files that the run has committed although checkpoints leave them out. */
function onBranch({ progress }: State): Set<string> {
  const present = new Map<string, boolean>();
  for (let entry = progress.branch; entry; entry = entry.parent) {
    const { added = [], removed = [] } = ('message' in entry && entry.tracking) || {};
    for (const path of added) if (!present.has(path)) present.set(path, true);
    for (const path of removed) if (!present.has(path)) present.set(path, false);
  }
  return new Set([...present].flatMap(([path, is]) => (is ? path : [])));
}
