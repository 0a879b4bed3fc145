// One git index in Pawl's repository. Only the holder of the workspace lock uses it.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { copyBlobs } from './copy-objects';
import { hasContent, lstatInside } from './file-lookup';
import type { ObjectStore } from './object-store';
import { alsoReading, asLines, packFolder } from './packs';
import { joinFields, quoted, splitFields } from './paths';
import { type Git, GitError, gitLine, runGit } from './run-git';
import type { TreeChange, TreeId } from './trees';

/** From this many files on, one pack is quicker than a synced file for each. */
const PACK_FROM = 64;
/** Git's time to fill a pack grows with the square of its size. */
const PACK_SIZE = 5000;
const TRIES = 10;
const CHECKSUM_BYTES = 20;
export const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

/** Otherwise glibc returns the compressor's memory after each object, which takes most of the time. */
const KEEP_MEMORY = { MALLOC_TRIM_THRESHOLD_: '8000000' };

/** Git streams big files into a pack, so this calls every file big. */
function packing(git: Git): Git {
  return {
    ...git,
    settings: { ...git.settings, 'core.bigFileThreshold': '1' },
    env: { ...git.env, ...KEEP_MEMORY },
  };
}

export class IndexFile {
  readonly git: Git;

  constructor(
    private readonly objects: ObjectStore,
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

  async load(tree: TreeId): Promise<void> {
    this.clear();
    await runGit(this.git, ['read-tree', tree]);
  }

  /** Holds nothing but a file in each folder, under a name that no real file has. */
  async loadFolders(folders: string[]): Promise<void> {
    this.clear();
    const name = randomUUID();
    await this.apply(
      folders.map((folder) => ({ path: `${folder}/${name}`, mode: '100644', object: EMPTY_BLOB })),
    );
  }

  async apply(changes: Pick<TreeChange, 'path' | 'mode' | 'object'>[]): Promise<void> {
    const lines = changes.map(({ mode, object, path }) => `${mode} ${object}\t${path}`);
    await runGit(this.git, ['update-index', '-z', '--index-info'], joinFields(lines));
  }

  async remove(paths: string[]): Promise<void> {
    if (paths.length > 0)
      await runGit(this.git, ['update-index', '--force-remove', '-z', '--stdin'], joinFields(paths));
  }

  /** Stores files as they are on disk. */
  async add(paths: string[]): Promise<void> {
    const fresh = paths.length >= PACK_FROM ? await this.addKnown(paths) : paths;
    for (let at = 0; at < fresh.length; at += PACK_SIZE) {
      const batch = fresh.slice(at, at + PACK_SIZE);
      await this.read(
        batch,
        this.objects.canPack && batch.length >= PACK_FROM ? packing(this.git) : this.git,
      );
    }
  }

  /** Adds the files whose bytes the store or the user's repository has already, and gives the others. */
  private async addKnown(paths: string[]): Promise<string[]> {
    await this.read(paths, this.git, ['--info-only']);
    const stored = await this.objectsByPath();
    const lacking = await copyBlobs(
      this.objects,
      paths.flatMap((path) => stored.get(path) ?? []),
    );
    const fresh = paths.filter((path) => lacking.has(stored.get(path) ?? ''));
    // Git rereads a file only after it has left the index.
    await this.remove(fresh);
    return fresh;
  }

  private async objectsByPath(): Promise<Map<string, string>> {
    // Each is `MODE OBJECT STAGE`, a tab and the path, and all but the path have one length.
    const entries = splitFields(await runGit(this.git, ['ls-files', '-z', '--stage']));
    return new Map(entries.map((entry) => [entry.slice(50), entry.slice(7, 47)]));
  }

  private async read(paths: string[], git: Git, flags: string[] = [], tries = TRIES): Promise<void> {
    try {
      await runGit(
        git,
        ['update-index', ...flags, '--add', '--remove', '--replace', '-z', '--stdin'],
        joinFields(paths),
      );
    } catch (error) {
      if (!(error instanceof GitError) || error.diskFull || tries === 1) throw error;
      const unreadable = /(?:open|lstat)\("(.*?)"\): Permission denied/s.exec(error.message)?.[1];
      if (unreadable !== undefined)
        throw new GitError(`${quoted(unreadable)} may not be read. Make it readable, or move it elsewhere`);
      // Git gives up on a file that vanishes, shrinks or changes kind while it reads.
      this.unlock();
      const present = new Set(paths.filter((path) => hasContent(lstatInside(git.cwd, path))));
      await this.remove(paths.filter((path) => !present.has(path)));
      await this.read([...present], git, flags, tries - 1);
    }
  }

  /** The tree, with all its objects on disk. */
  async write(): Promise<TreeId> {
    const tree = await gitLine(this.git, ['write-tree']);
    await this.objects.sync();
    return tree;
  }

  /** The same, where many folders have changed. Their trees are written aside, and then synced as one pack. */
  async writePacked(): Promise<TreeId> {
    const draft = `${this.file}-trees`;
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(draft);
    const git = {
      ...this.git,
      variables: { ...KEEP_MEMORY, GIT_OBJECT_DIRECTORY: draft, ...alsoReading(this.objects.gitDir) },
    };
    const tree = await gitLine(
      { ...git, settings: { ...git.settings, 'core.fsync': 'none', 'core.looseCompression': '0' } },
      ['write-tree'],
    );
    const ids = readdirSync(draft, { recursive: true, encoding: 'utf8' })
      .map((path) => path.replace(sep, ''))
      .filter((id) => /^[0-9a-f]{40}$/.test(id));
    const pack = join(packFolder(this.objects), 'pack');
    if (ids.length > 0) await runGit(git, ['pack-objects', '--quiet', '--window=0', pack], asLines(ids));
    rmSync(draft, { recursive: true });
    await this.objects.sync();
    return tree;
  }
}
