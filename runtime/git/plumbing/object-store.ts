// Pawl's own repository, which holds the content of every run's checkpoints.
import { hash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  promises,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { type Git, gitLine, runGit } from './run-git';

const WINDOWS = process.platform === 'win32';
const NO_SETTINGS = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };

/** These outrank every `.gitattributes`, so nothing stands between a file's bytes and its object. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !eol !diff\n';

/** Git for a repository of Pawl's own, with none of the user's settings. */
export function isolatedGit(gitDir: string, root: string): Git {
  return {
    cwd: root,
    env: { ...NO_SETTINGS, GIT_DIR: gitDir, GIT_WORK_TREE: root },
    settings: {
      'core.quotePath': 'false',
      'core.longPaths': 'true',
      'index.skipHash': 'false',
      ...(WINDOWS ? {} : { 'core.fileMode': 'true', 'core.symlinks': 'true', 'core.protectNTFS': 'false' }),
    },
  };
}

async function sync(path: string): Promise<void> {
  if (WINDOWS) return;
  const file = await promises.open(path, 'r');
  await file.sync().finally(() => file.close());
}

/** Builds the repository aside and renames it, so that nobody meets half of one. It is open to its user only. */
async function create(gitDir: string, lockFds: number[]): Promise<void> {
  const draft = mkdtempSync(`${gitDir}-`);
  try {
    await runGit({ cwd: draft, env: NO_SETTINGS, lockFds }, [
      'init',
      '--quiet',
      '--bare',
      '--template=',
      '--object-format=sha1',
    ]);
    mkdirSync(join(draft, 'info'), { recursive: true });
    writeFileSync(join(draft, 'info/attributes'), ATTRIBUTES);
    const entries = ['', ...readdirSync(draft, { recursive: true, encoding: 'utf8' })];
    await Promise.all(entries.map((entry) => sync(join(draft, entry))));
    renameSync(draft, gitDir);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another workspace may have been first.
    if (!existsSync(gitDir)) throw error;
  }
  await sync(dirname(gitDir));
}

/** Where a workspace's indexes are kept. `root` is a real path. */
export function indexFolder({ gitDir }: Pick<ObjectStore, 'gitDir'>, root: string): string {
  return join(gitDir, 'workspaces', hash('sha1', root));
}

let gitVersion: string | undefined;

/** When this process last began to sync each store, which all the worktrees of a run share. */
const syncTimes = new Map<string, number>();

export class ObjectStore {
  private constructor(
    readonly gitDir: string,
    readonly git: Git,
    /** Whether `update-index` can write many files as one pack, with one sync. */
    readonly canPack: boolean,
    /** Whether git takes settings from variables, which is how it is told of a remote. */
    readonly canShare: boolean,
  ) {}

  static async open(store: string, root: string, lockFds: number[]): Promise<ObjectStore> {
    const gitDir = join(store, 'files.git');
    if (!existsSync(gitDir)) await create(gitDir, lockFds);
    // A minute back, for what a killed owner wrote. The system has written out anything older.
    if (!syncTimes.has(gitDir)) syncTimes.set(gitDir, Date.now() - 60_000);
    const git = { ...isolatedGit(gitDir, root), lockFds };
    gitVersion ??= await gitLine(git, ['version']);
    const [major = 0, minor = 0] = (gitVersion.match(/\d+/g) ?? []).map(Number);
    const since = (release: number): boolean => major > 2 || minor >= release;
    const durable: Record<string, string> = since(36)
      ? { 'core.fsync': 'objects,pack-metadata', 'core.fsyncMethod': 'fsync' }
      : { 'core.fsyncObjectFiles': 'true' };
    return new ObjectStore(
      gitDir,
      { ...git, settings: { ...git.settings, ...durable } },
      since(37),
      since(31),
    );
  }

  private folders(): string[] {
    const objects = join(this.gitDir, 'objects');
    return readdirSync(objects)
      .filter((name) => /^(..|pack)$/.test(name))
      .map((name) => objects + sep + name);
  }

  /** Git syncs an object's content, but not the folder entry that names it. */
  async sync(): Promise<void> {
    const now = Date.now();
    const syncedAt = syncTimes.get(this.gitDir) ?? now;
    const changed = [join(this.gitDir, 'objects'), ...this.folders()].filter((folder) => {
      const time = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      // File times lag the clock by a tick, or by seconds on a file system that keeps no fractions.
      return time + (time % 1000 === 0 ? 2000 : 20) >= syncedAt || syncedAt > now;
    });
    await Promise.all(changed.map(sync));
    syncTimes.set(this.gitDir, now);
  }

  private files(names: RegExp): string[] {
    return this.folders().flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => names.test(name))
        .map((name) => join(folder, name)),
    );
  }

  /** Git takes an empty file left by a power cut for the object, and would never write that again. */
  removeEmpty(): void {
    for (const file of this.files(/^[0-9a-f]+$/)) {
      if (statSync(file, { throwIfNoEntry: false })?.size === 0) rmSync(file, { force: true });
    }
  }

  /** Gives back the room that failed writes took. Another workspace that is writing now tries again. */
  removeUnfinished(): void {
    for (const file of this.files(/^tmp_/)) rmSync(file, { force: true });
  }
}
