// Where things are in a store.

import { hash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { rename } from '../system/files';
import { removeFolder } from '../system/remove-folder';

export function runsFolder(storeDir: string): string {
  return join(storeDir, 'runs');
}

export function storeOfRun(runDir: string): string {
  return dirname(dirname(runDir));
}

/** A view is a copy of a run as a remote has it, only to be read. It has the same layout, and any command may replace it. */
export function viewsFolder(storeDir: string): string {
  return join(storeDir, 'views');
}

export function isView(dir: string): boolean {
  return dirname(dir) === viewsFolder(storeOfRun(dir));
}

/** The folder that the run of a view has, or would have, as this store's own. */
export function ownFolder(dir: string): string {
  return isView(dir) ? join(runsFolder(storeOfRun(dir)), basename(dir)) : dir;
}

/** Where a run's folder is made. No id starts with a dot. */
export function draftFolder(runDir: string): string {
  return join(dirname(runDir), `.${basename(runDir)}`);
}

export function journalFile(runDir: string): string {
  return join(runDir, 'journal.jsonl');
}

/** Outside the run's folder, since a lock's file must never be renamed or deleted. */
export function lockFile(runDir: string): string {
  return join(storeOfRun(runDir), 'locks', basename(runDir));
}

/** A file for each worktree of an isolated stage, which holds its path. */
export function worktreeNotes(runDir: string): string {
  return join(runDir, 'worktrees');
}

/** Marks a run whose first record names the workspace that it had before a load. */
export function loadedMark(runDir: string): string {
  return join(runDir, 'loaded');
}

/** Where a repair keeps what it cut off. */
export function damagedFolder(runDir: string, journal: Buffer): string {
  return join(runDir, `damaged-${hash('sha256', journal).slice(0, 8)}`);
}

export function hookLogFile(runDir: string, hook: string): string {
  return join(runDir, `hook-${hook}.log`);
}

/** What an agent printed beside the protocol. */
export function agentLogFile(attemptDir: string): string {
  return join(attemptDir, 'agent.log');
}

export function logFile(attemptDir: string, criterion: string | null, recheck = false): string {
  if (criterion === null) return join(attemptDir, 'work.log');
  const name = /^[a-z0-9_.-]{1,60}$/.test(criterion) ? criterion : hash('sha256', criterion).slice(0, 16);
  return join(attemptDir, `${recheck ? 'recheck' : 'check'}-${name}.log`);
}

/** The run goes whole or not at all. The caller holds its lock. */
export function removeRun(dir: string): void {
  const draft = draftFolder(dir);
  removeFolder(draft);
  rename(dir, draft);
  removeFolder(draft);
}
