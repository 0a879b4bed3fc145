// Taking content from the user's repository, where it is compressed already. Compressing is most of the cost of saving a file.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository } from '../repository/repository';
import type { ObjectStore } from './object-store';
import { alsoReading, asLines, existingObjects, packFolder } from './packs';
import { GitError, runGit } from './run-git';

/** Copies the blobs that the store lacks from the repository around its workspace. Gives those that it still lacks. */
export async function copyBlobs(objects: ObjectStore, ids: string[]): Promise<Set<string>> {
  const lacking = new Set(ids);
  // Git is slow to say that it lacks an object, and a store without packs holds few.
  if (readdirSync(packFolder(objects)).length > 0)
    for (const id of await existingObjects(objects.git, 'blob', [...lacking])) lacking.delete(id);
  try {
    if (lacking.size > 0) for (const id of await copy(objects, [...lacking])) lacking.delete(id);
  } catch (error) {
    // A damaged repository is no reason to stop, since the files themselves are there to be saved.
    if (!(error instanceof GitError) || error.diskFull) throw error;
  }
  return lacking;
}

async function copy(objects: ObjectStore, ids: string[]): Promise<string[]> {
  const repository = findRepository(objects.git.cwd);
  if (!repository) return [];
  // Read as a folder of objects, so that none of its settings apply, and a partial clone fetches nothing.
  const git = { ...objects.git, variables: alsoReading(repository.commonDir) };
  const found = await existingObjects(git, 'blob', ids);
  const pack = join(packFolder(objects), 'pack');
  if (found.length > 0) await runGit(git, ['pack-objects', '--quiet', '--window=0', pack], asLines(found));
  return found;
}
