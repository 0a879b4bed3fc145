// What work has made on a worker that no tree holds, and so does not come back with its files.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listSome } from '../../../compiler/reporting/wording';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { unignoredFiles } from '../../git/coverage/unignored';
import { gitLine } from '../../git/plumbing/run-git';
import { fileStamp } from '../../git/worktrees/nested-repositories';
import { changedRepositories, newRepositories, type WorktreeView } from '../../git/worktrees/uncovered-work';
import type { WorktreeOrder } from '../../runner/temporal/protocol';

const FIX = 'Do this in a stage without "runs-on".';

export class LeftBehind {
  private unignoredBefore = new Set<string>();
  private excluded = new Map<string, number | undefined>();
  readonly view: WorktreeView;

  constructor(
    private readonly store: string,
    path: string,
    private readonly order: WorktreeOrder,
    private readonly files: Checkpoints,
    private readonly head: string | undefined,
  ) {
    this.view = { path, root: '', workspace: path, coverage: order.coverage, brought: [] };
  }

  /** What set-up wrote is nobody's work. */
  async noteSetUp(tree: string): Promise<void> {
    this.unignoredBefore = new Set((await this.unignored(tree)).map((path) => this.stamp(path)));
    if (this.order.coverage.exclude) this.excluded = await this.files.excludedFiles();
  }

  /** Why the stage must fail, if it must. `tree` is the files that its work has left. */
  async whyNotMerged(tree: string): Promise<string | undefined> {
    const repositories = [...(await changedRepositories(this.view)), ...(await newRepositories(this.view))];
    if (repositories.length > 0)
      return `A submodule or nested repository cannot come back from a worker, and the work made or changed ${listSome(repositories)}. Have the work remove its ".git" if only the files matter. Otherwise, ${FIX.replace('Do', 'do')}`;
    const unignored = (await this.unignored(tree)).filter(
      (path) => !this.unignoredBefore.has(this.stamp(path)),
    );
    return unignored.length > 0
      ? `Files that were ignored when the run started cannot come back from a worker, and git would now commit ${listSome(unignored)}. ${FIX}`
      : undefined;
  }

  async warnings(stage: string): Promise<string[]> {
    const before = this.excluded;
    if (this.order.coverage.exclude) this.excluded = await this.files.excludedFiles();
    const written = [...this.excluded]
      .filter(([path, time]) => before.get(path) !== time)
      .map(([path]) => path);
    return [
      written.length > 0 &&
        `Stage ${stage} is on a worker, so what it wrote under "checkpoint.exclude" is not merged: ${listSome(written)}. To keep such a file, write it to $PAWL_ARTIFACTS.`,
      (await this.hasCommits()) &&
        `The commits and stash entries that stage ${stage} made stay on its worker, and are removed there. Only the files that it leaves are merged.`,
    ].filter((warning) => warning !== false);
  }

  private async hasCommits(): Promise<boolean> {
    const { path } = this.view;
    // Git starts its logs with the first ref that moves.
    if (!this.head || !existsSync(join(path, '.git/logs'))) return false;
    const made = gitLine({ cwd: path }, [
      'rev-list',
      '-1',
      '--reflog',
      '--not',
      '--remotes',
      this.head,
      '--',
    ]);
    // Work may have broken its repository, which is no reason to lose its result.
    return (await made.catch(() => '')) !== '';
  }

  private unignored(tree: string): Promise<string[]> {
    const { coverage, start } = this.order;
    const plan = { isolation: { link: [], copy: [], setup: null } };
    return unignoredFiles(
      { coverage, checkpoints: [{ tree: start }], plan },
      this.store,
      this.view.path,
      tree,
    );
  }

  private stamp(path: string): string {
    return `${path} ${fileStamp(this.view.path, path)}`;
  }
}
