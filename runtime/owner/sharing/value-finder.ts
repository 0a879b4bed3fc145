// Finds the values of a run's secrets in what is about to be sent, but for those that the remote has in a commit.

import { asLines } from '../../git/plumbing/packs';
import { GitError, runGit } from '../../git/plumbing/run-git';
import type { Patience } from '../../git/remote/network-git';
import type { Remote } from '../../git/remote/remote';
import { findRepository } from '../../git/repository/repository';
import type { Secrets } from '../../runner/secrets/secrets';
import { OVERLAP_BYTES } from '../../runner/temporal/folders';

export class ValueFinder {
  private readonly published = new Map<string, boolean>();
  private commits: string[] | undefined;

  /** `folder` is in the person's repository, if they have one. */
  constructor(
    readonly secrets: Secrets,
    private readonly remote: Remote,
    private readonly folder: string,
  ) {}

  /** `isEnd` says that a file ends with these bytes, and so may end in the middle of a value. */
  async nameIn(bytes: Buffer, isEnd: boolean, patience: Patience): Promise<string | undefined> {
    for (const { name, value } of this.secrets.valuesIn(bytes, isEnd))
      if (!(await this.isPublished(value, patience))) return name;
    return undefined;
  }

  /** Reads all of the content. */
  async nameInContent(content: AsyncIterable<Buffer>, patience: Patience): Promise<string | undefined> {
    let name: string | undefined;
    let end: Buffer = Buffer.alloc(0);
    for await (const chunk of content) {
      end = Buffer.concat([end.subarray(-OVERLAP_BYTES), chunk]);
      name ??= await this.nameIn(end, false, patience);
    }
    return name ?? this.nameIn(end, true, patience);
  }

  private async isPublished(value: string, patience: Patience): Promise<boolean> {
    // Git looks for one line at a time.
    for (const line of value.split(/\r?\n/).filter((each) => each !== '')) {
      if (!this.published.has(line)) this.published.set(line, await this.isInCommit(line, patience));
      if (!this.published.get(line)) return false;
    }
    return true;
  }

  private async isInCommit(line: string, patience: Patience): Promise<boolean> {
    const cwd = findRepository(this.folder)?.top;
    if (!cwd) return false;
    try {
      this.commits ??= await this.latestInRemote(cwd, patience);
      if (this.commits.length === 0) return false;
      await runGit({ cwd }, ['grep', '-q', '-F', '-f', '-', ...this.commits, '--'], asLines([line]));
      return true;
    } catch (error) {
      // No match, or a repository with no commit. Either way the value is held back.
      if (error instanceof GitError) return false;
      throw error;
    }
  }

  /** The latest commits of the checkout's history that a branch of the remote has too. */
  private async latestInRemote(cwd: string, patience: Patience): Promise<string[]> {
    const tips = [...(await this.remote.list('refs/heads/', patience)).values()];
    const revisions = ['--ignore-missing', '--stdin', 'HEAD', '--not', `--remotes=${this.remote.name}/*`];
    const listed = await runGit(
      { cwd },
      ['rev-list', '--boundary', ...revisions, '--'],
      asLines(tips.map((tip) => `^${tip}`)),
    );
    return listed.length === 0 ? ['HEAD'] : (listed.toString().match(/(?<=^-)\w+$/gm) ?? []);
  }
}
