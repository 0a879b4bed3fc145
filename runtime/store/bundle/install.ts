// Puts an unpacked run in its place.

import { existsSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { absolutePath, childrenOf, lstatAt } from '../../git/plumbing/file-lookup';
import { rename, syncFolder } from '../../system/files';
import { removeFolder } from '../../system/remove-folder';
import { journalFile } from '../layout';
import { readHeldBack } from '../shared/held-back';

/** A run that is there already takes the new journal last, so that after a kill it has all that its own names. */
export function installRun(draft: string, dir: string): void {
  if (!existsSync(dir)) {
    syncFolder(draft);
    rename(draft, dir);
    syncFolder(dirname(dir));
    return;
  }
  // The other copy lacks these only because they were never sent.
  const held = new Set(
    Object.entries(readHeldBack(dir).artifacts).flatMap(([path, { found }]) => (found ? path : [])),
  );
  for (const name of readdirSync(draft)) if (name !== 'journal.jsonl') moveOver(draft, dir, name, held);
  syncFolder(dir);
  rename(journalFile(draft), journalFile(dir));
  syncFolder(dir);
}

function moveOver(from: string, to: string, path: string, held: Set<string>): void {
  const folders = [from, to].filter((root) => lstatAt(root, path)?.isDirectory());
  if (folders.length < 2) {
    if (folders.length === 1) removeFolder(absolutePath(to, path));
    rename(absolutePath(from, path), absolutePath(to, path));
    return;
  }
  // The other copy may have done an attempt over, which clears its artifacts.
  for (const child of childrenOf(to, path))
    if (!lstatAt(from, child) && !held.has(child)) removeFolder(absolutePath(to, child));
  for (const child of childrenOf(from, path)) moveOver(from, to, child, held);
  syncFolder(absolutePath(to, path));
}
