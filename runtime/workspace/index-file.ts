// One git index in Pawl's repository. Only the holder of the workspace lock uses it.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { hasContent, lookInside } from './disk';
import { type Git, GitError, gitLine, runGit } from './git';
import type { Objects } from './objects';
import { joinFields } from './paths';
import type { Tree, TreeChange } from './trees';

/** From this many files on, one pack is quicker than a synced file for each. */
const PACK_FROM = 64;
/** Git's time to fill a pack grows with the square of its size. */
const PACK_SIZE = 8000;
const TRIES = 10;
const CHECKSUM_BYTES = 20;

export class IndexFile {
  readonly git: Git;

  constructor(
    private readonly objects: Objects,
    private readonly file: string,
  ) {
    this.git = { ...objects.git, env: { ...objects.git.env, GIT_INDEX_FILE: file } };
  }

  /** Removes the lock that a killed git leaves. */
  unlock(): void {
    rmSync(`${this.file}.lock`, { force: true });
  }

  clear(): void {
    this.unlock();
    rmSync(this.file, { force: true });
  }

  /** Git writes a checksum, but does not check it when it reads. */
  isSound(): boolean {
    if (!existsSync(this.file)) return false;
    const bytes = readFileSync(this.file);
    const checksum = createHash('sha1').update(bytes.subarray(0, -CHECKSUM_BYTES)).digest();
    return checksum.equals(bytes.subarray(-CHECKSUM_BYTES));
  }

  async load(tree: Tree): Promise<void> {
    this.clear();
    await runGit(this.git, ['read-tree', tree]);
  }

  async apply(changes: TreeChange[]): Promise<void> {
    const lines = changes.map(({ mode, object, path }) => `${mode} ${object}\t${path}`);
    await runGit(this.git, ['update-index', '-z', '--index-info'], joinFields(lines));
  }

  async remove(paths: string[]): Promise<void> {
    if (paths.length > 0)
      await runGit(this.git, ['update-index', '--force-remove', '-z', '--stdin'], joinFields(paths));
  }

  /** Stores files as they are on disk. */
  async add(paths: string[]): Promise<void> {
    for (let at = 0; at < paths.length; at += PACK_SIZE)
      await this.addBatch(paths.slice(at, at + PACK_SIZE), TRIES);
  }

  private async addBatch(paths: string[], tries: number): Promise<void> {
    const pack = this.objects.canPack && paths.length >= PACK_FROM;
    const git = pack
      ? { ...this.git, settings: { ...this.git.settings, 'core.bigFileThreshold': '1' } }
      : this.git;
    try {
      await runGit(
        git,
        ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
        joinFields(paths),
      );
    } catch (error) {
      if (tries === 1 || (error instanceof GitError && error.diskFull)) throw error;
      // Git gives up on a file that vanishes, shrinks or changes kind while it reads.
      this.unlock();
      const present = new Set(paths.filter((path) => hasContent(lookInside(git.cwd, path))));
      await this.remove(paths.filter((path) => !present.has(path)));
      await this.addBatch([...present], tries - 1);
    }
  }

  /** The tree, with all its objects on disk. */
  async write(): Promise<Tree> {
    const tree = await gitLine(this.git, ['write-tree']);
    await this.objects.sync();
    return tree;
  }
}
