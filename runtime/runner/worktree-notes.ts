// How a run finds its worktrees again.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { State } from '../core/state';
import type { Repository } from '../git/repository/repository';
import type { WorktreeView } from '../git/worktrees/uncovered-work';
import { forgetWorktree, inspectWorktree, removeWorktree, type Worktree } from '../git/worktrees/worktrees';
import { worktreeNotes } from '../store/layout';
import { resolveLocation } from '../store/run-location';
import { syncFolder } from '../system/files';

export function notedIds(runDir: string): number[] {
  return existsSync(worktreeNotes(runDir)) ? readdirSync(worktreeNotes(runDir)).map(Number) : [];
}

/** An id that no stage has. */
export function freeId(runDir: string): number {
  return Math.min(0, ...notedIds(runDir)) - 1;
}

/** Call it before the folder is made, so that one which a kill leaves half built is found. */
export function note(runDir: string, id: number, path: string): void {
  mkdirSync(worktreeNotes(runDir), { recursive: true });
  writeFileSync(join(worktreeNotes(runDir), String(id)), path, { flush: true });
  for (const folder of [worktreeNotes(runDir), runDir]) syncFolder(folder);
}

export function noted(runDir: string, id: number, repository: Repository | undefined): Worktree | undefined {
  const file = join(worktreeNotes(runDir), String(id));
  const path = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return path ? { path, owner: runDir, repository } : undefined;
}

export function removeNoted(runDir: string, id: number, repository: Repository | undefined): void {
  const worktree = noted(runDir, id, repository);
  if (worktree) removeWorktree(worktree);
  rmSync(join(worktreeNotes(runDir), String(id)), { force: true });
}

export function notedAs(
  found: 'ready' | 'missing',
  runDir: string,
  repository: Repository | undefined,
): Worktree[] {
  return notedIds(runDir)
    .flatMap((id) => noted(runDir, id, repository) ?? [])
    .filter((worktree) => inspectWorktree(worktree) === found);
}

/** Git may fail on the entry of a worktree that was left half built, whichever one it is asked about. */
export function forgetHalfBuilt(runDir: string, repository: Repository | undefined): void {
  for (const worktree of notedAs('missing', runDir, repository)) forgetWorktree(worktree);
}

export function viewOf({ dir, location, coverage, plan }: State, path: string, root: string): WorktreeView {
  if (!coverage) throw new Error('A worktree needs file checkpoints');
  const brought = [...plan.isolation.link, ...plan.isolation.copy];
  return { path, root, workspace: resolveLocation(dir, location).workspace, coverage, brought };
}
