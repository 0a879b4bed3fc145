// Moving checkpoints between stores, as git packs.
import { readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { ObjectStore } from './object-store';
import { type Git, runGit, streamGit } from './run-git';
import type { TreeId } from './trees';

/** Pawl never reads `.gitmodules`, so a checkpoint may hold one that git would refuse to fetch. */
export const TOLERATED_FAULTS = ['Name', 'Path', 'Symlink', 'Update', 'Url'].map(
  (fault) => `gitmodules${fault}`,
);
const STRICT = `--strict=${TOLERATED_FAULTS.map((fault) => `${fault}=ignore`)}`;

const MOST_SMALL_PACKS = 100;
const SMALL_BYTES = 8 * 1024 * 1024;

export function asLines(ids: string[]): Buffer {
  return Buffer.from(ids.map((id) => `${id}\n`).join(''));
}

/** The variables that let git read another repository's objects too. */
export function alsoReading(gitDir: string): Record<string, string> {
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${join(gitDir, 'objects').replace(/["\\]/g, '\\$&')}"` };
}

/** The ids that name an object of that type in the repository. */
export async function existingObjects(
  git: Git,
  type: 'blob' | 'tree' | 'commit',
  ids: string[],
): Promise<string[]> {
  const output = await runGit(git, ['cat-file', '--buffer', '--batch-check=%(objecttype)'], asLines(ids));
  const types = output.toString().split('\n');
  return ids.filter((_, at) => types[at] === type);
}

/** Streams a pack that holds the trees whole. */
export function writePack(
  { git }: ObjectStore,
  trees: TreeId[],
  take: (pack: Readable) => Promise<void>,
): Promise<void> {
  return streamGit(git, ['pack-objects', '--quiet', '--revs', '--stdout'], asLines(trees), take);
}

export function packFolder({ gitDir }: ObjectStore): string {
  return join(gitDir, 'objects', 'pack');
}

/** Fails unless each object in the pack is sound, has all that it names, and names no path like `..` or `.git`. */
export async function verifyPack(objects: ObjectStore, file: string): Promise<void> {
  // Until it has an index git does not see the pack, and would miss the objects in it while checking.
  const pack = join(packFolder(objects), 'incoming.pack');
  renameSync(file, pack);
  const name = (await runGit(objects.git, ['index-pack', STRICT, pack])).toString().trim();
  for (const entry of readdirSync(packFolder(objects))) {
    const folder = packFolder(objects);
    renameSync(join(folder, entry), join(folder, entry.replace('incoming', `pack-${name}`)));
  }
}

export async function movePacks(from: ObjectStore, to: ObjectStore): Promise<void> {
  // An index is what makes its pack count, so it goes last.
  for (const entry of readdirSync(packFolder(from)).sort().reverse())
    renameSync(join(packFolder(from), entry), join(packFolder(to), entry));
  await to.sync();
}

/** `pack` is a path without its ending. */
export async function contentsOf({ git }: ObjectStore, pack: string): Promise<string[]> {
  const listing = await runGit(git, ['show-index'], readFileSync(`${pack}.idx`));
  return listing.toString().match(/\b[0-9a-f]{40}\b/g) ?? [];
}

export function removePack(pack: string): void {
  for (const part of ['idx', 'rev', 'pack']) rmSync(`${pack}.${part}`, { force: true });
}

/** Each fetch leaves a pack, and git slows with their number. Others may use the store meanwhile. */
export async function joinSmallPacks(objects: ObjectStore): Promise<void> {
  const folder = packFolder(objects);
  const names = new Set(readdirSync(folder));
  if (names.size < MOST_SMALL_PACKS) return;
  const small = [...names]
    .flatMap((name) => /^(pack-\w+)\.idx$/.exec(name)?.[1] ?? [])
    // A fetch that is under way has marked its pack.
    .filter((name) => !names.has(`${name}.keep`))
    .map((name) => join(folder, name))
    .filter(
      (pack) => (statSync(`${pack}.pack`, { throwIfNoEntry: false })?.size ?? SMALL_BYTES) < SMALL_BYTES,
    );
  if (small.length < MOST_SMALL_PACKS) return;
  const ids = new Set<string>();
  for (const pack of small) for (const id of await contentsOf(objects, pack)) ids.add(id);
  const name = await runGit(
    objects.git,
    ['pack-objects', '--quiet', join(folder, 'pack')],
    asLines([...ids]),
  );
  await objects.sync();
  for (const pack of small) if (!pack.endsWith(name.toString().trim())) removePack(pack);
}
