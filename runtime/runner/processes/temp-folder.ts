// A temporary folder for one launcher's scripts and pipes, where a stage's searches will not meet them.

import { lstatSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, resolve } from 'node:path';
import { removeFolder } from '../../system/remove-folder';

export function privateFolderFor(id: string): string {
  return resolve(tmpdir(), `pawl-launcher-${id}`);
}

/** Makes the folder, also when a stage or the system has emptied the temporary folder since. */
export function ensurePrivateFolder(path: string): void {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found) mkdirSync(path, { mode: 0o700 });
  else if (!found.isDirectory() || found.uid !== (process.getuid?.() ?? found.uid)) {
    throw new Error(`${path} is not Pawl's own folder`);
  }
}

/** The path may come from a file, so nothing with another kind of name is removed. */
export function removePrivateFolder(path: string): void {
  if (!/^pawl-launcher-[0-9A-F]+$/.test(basename(path))) return;
  try {
    removeFolder(path);
  } catch {
    // Litter among the temporary files is no reason to stop a run.
  }
}
