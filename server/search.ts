// Finds a folder's pipelines, for an editor that does not list them.
import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';

const PIPELINE = /(^|\.)pipeline\.ya?ml$/;
/** A limit on the search, since an editor may have been started in a home folder. */
const MOST_FOLDERS = 2000;

export function pipelinesUnder(roots: string[]): string[] {
  const folders = [...roots];
  const found: string[] = [];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() && PIPELINE.test(entry.name)) found.push(path);
      const passedOver = entry.name === 'node_modules' || entry.name.startsWith('.');
      if (entry.isDirectory() && !passedOver && folders.length < MOST_FOLDERS) folders.push(path);
    }
  }
  return found;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
