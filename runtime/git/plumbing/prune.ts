// Frees the objects that no checkpoint needs. Git's own collection goes by refs, which checkpoints have none of,
// and first needs room for a copy of everything. The caller makes sure that nobody is taking a snapshot.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { IndexFile } from './index-file';
import { indexFolder, type ObjectStore } from './object-store';
import { asLines, contentsOf, existingObjects, packFolder, removePack } from './packs';
import { type Git, runGit } from './run-git';

/** `ids` may name anything. `roots` are the workspaces whose kept indexes are still of use. */
export async function prune(objects: ObjectStore, ids: string[], roots: string[]): Promise<void> {
  const trees = await existingObjects(objects.git, 'tree', ids);
  // A shared run names its latest push, on which the next one builds.
  const commits = await existingObjects(objects.git, 'commit', ids);
  const needed = new Set(await reach(objects.git, '--stdin', asLines([...trees, ...commits])));
  for (const index of keepIndexes(objects, roots))
    for (const id of await reach(index.git, '--indexed-objects')) needed.add(id);

  objects.removeUnfinished();
  pruneLoose(join(objects.gitDir, 'objects'), needed);
  await prunePacks(objects, needed);
}

async function reach(git: Git, from: string, input?: Buffer): Promise<string[]> {
  // One run's lost object must not keep the others from being collected.
  const args = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', from];
  return (await runGit(git, args, input)).toString().split('\n');
}

/** An index is a cache, so any other can go. */
function keepIndexes(objects: ObjectStore, roots: string[]): IndexFile[] {
  const wanted = new Set(roots.map((root) => indexFolder(objects, root)));
  const all = join(objects.gitDir, 'workspaces');
  return (existsSync(all) ? readdirSync(all) : []).flatMap((name) => {
    const index = new IndexFile(objects, join(all, name, 'index'));
    if (wanted.has(join(all, name)) && index.isSound()) return index;
    rmSync(join(all, name), { recursive: true, force: true });
    return [];
  });
}

function pruneLoose(folder: string, needed: Set<string>): void {
  for (const start of readdirSync(folder).filter((name) => name.length === 2)) {
    for (const rest of readdirSync(join(folder, start)))
      if (!needed.has(start + rest)) rmSync(join(folder, start, rest), { force: true });
  }
}

async function prunePacks(objects: ObjectStore, needed: Set<string>): Promise<void> {
  const folder = packFolder(objects);
  const mixed = new Map<string, string[]>();
  for (const pack of new Set(
    readdirSync(folder).map((name) => join(folder, basename(name).replace(/\.\w+$/, ''))),
  )) {
    const held =
      existsSync(`${pack}.idx`) && existsSync(`${pack}.pack`) ? await contentsOf(objects, pack) : [];
    const kept = held.filter((id) => needed.has(id));
    if (kept.length === 0) removePack(pack);
    else if (kept.length < held.length) mixed.set(pack, kept);
  }
  // Repacking needs room, so it comes after all that frees some.
  for (const [pack, kept] of mixed) {
    await runGit(objects.git, ['pack-objects', '--quiet', join(folder, 'pack')], asLines(kept));
    await objects.sync();
    removePack(pack);
  }
}
