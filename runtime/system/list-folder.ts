import { existsSync, readdirSync } from 'node:fs';

/** Undefined for a path that is no folder, or cannot be read. A link to a folder is listed as a file. */
export function listFolder(path: string): { name: string; isFolder: boolean }[] | undefined {
  try {
    return readdirSync(path, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      isFolder: entry.isDirectory(),
    }));
  } catch {
    return undefined;
  }
}

/** None for a folder that does not exist. One that cannot be read is an error. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}
