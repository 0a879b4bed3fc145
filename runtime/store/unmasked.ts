// The files in a run's folder that may hold a secret in the clear while work runs. They are removed rather than
// masked, since whoever cleans up after a kill may not know the secrets.

import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from '../system/files';
import { namesIn } from '../system/list-folder';
import { removeFolder } from '../system/remove-folder';

/** What commands write in an attempt's folder for Pawl to read. */
export const RAW_FILES = { outputs: 'outputs', report: 'report.xml', container: 'container' };

export function mailboxFolder(runDir: string): string {
  return join(runDir, 'control');
}

function notesFolder(runDir: string): string {
  return join(runDir, 'unmasked');
}

function noteFile(attemptDir: string): string {
  return join(notesFolder(dirname(dirname(attemptDir))), basename(attemptDir));
}

/** Call it before a command can write there. `outputs` is what that file goes back to after a kill. */
export function noteUnmasked(attemptDir: string, outputs: string): void {
  mkdirSync(dirname(noteFile(attemptDir)), { recursive: true });
  writeFileSync(noteFile(attemptDir), outputs);
}

export function noteMasked(attemptDir: string): void {
  rmSync(noteFile(attemptDir), { force: true });
}

/** So is a file that a command has named after one, as `sed -i.bak` and `> "$PAWL_OUTPUT.tmp"` do. */
export function isRawFile(name: string): boolean {
  return Object.values(RAW_FILES).some((raw) => name.startsWith(raw));
}

export function rawFilesIn(attemptDir: string): string[] {
  return namesIn(attemptDir).filter(isRawFile);
}

export function removeRawFiles(attemptDir: string, names = rawFilesIn(attemptDir)): void {
  for (const name of names) removeFolder(join(attemptDir, name));
}

/** Call it when none of the run's work is running. The watchdog and a command may both be at it. */
export function removeUnmasked(runDir: string): void {
  for (const name of namesIn(notesFolder(runDir))) {
    const attemptDir = join(runDir, 'attempts', name);
    removeRawFiles(attemptDir);
    unlessGone(() => renameSync(noteFile(attemptDir), join(attemptDir, RAW_FILES.outputs)));
    noteMasked(attemptDir);
  }
  emptyMailbox(runDir);
}

/** A live sender sends again. A bare confirmation stays, since its sender must not. */
export function emptyMailbox(runDir: string): void {
  for (const name of namesIn(mailboxFolder(runDir))) {
    const file = join(mailboxFolder(runDir), name);
    unlessGone(() => {
      if (readFileSync(file, 'utf8') !== JSON.stringify({ value: null })) rmSync(file);
    });
  }
}

export function hasUnmasked(runDir: string): boolean {
  return [notesFolder(runDir), mailboxFolder(runDir)].some((folder) => namesIn(folder).length > 0);
}

function unlessGone(step: () => void): void {
  try {
    step();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}
