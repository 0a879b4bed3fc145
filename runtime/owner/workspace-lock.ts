// Taking a workspace, so that no other run and no survivor of a dead one works there.

import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Coverage } from '../core/event-fields';
import type { State } from '../core/state';
import { untickedSources } from '../core/ticks';
import { problem } from '../errors';
import { openCheckpoints } from '../git/checkpoints/checkpoints';
import type { Repository } from '../git/repository/repository';
import { isRewinding } from '../reading/rewinds';
import type { RunnerOptions } from '../runner/local-runner';
import { endSurvivors } from '../runner/processes/survivors';
import { forgetHalfBuilt } from '../runner/worktree-notes';
import { repositoryAt } from '../store/find-store';
import { lockFile, runsFolder, storeOfRun } from '../store/layout';
import { isLocked, type Lock, lockFilesShared, takeLock } from '../store/lock';
import { resolveLocation, workingFolder } from '../store/run-location';
import { writeNamedFile } from '../system/files';
import { awakeMs } from '../system/timers';
import type { Recorder } from './recorder';
import { mendGit } from './repository/mend-git';
import { provideWorktree } from './repository/run-worktree';
import { tryLocked } from './run-lock';

export interface Workspace {
  path: string;
  repository: Repository | undefined;
}

export interface LockedWorkspace extends RunnerOptions {
  repository: Repository | undefined;
  /** Whether the worktree has just been built, and so holds nobody's work. */
  rebuilt?: boolean;
}

/** Longer than it takes to end the processes of an owner that died. */
const CLEAN_UP_MS = 10_000;

export function findWorkspace(path: string): Workspace {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw problem('no-workspace', { path });
  return { path, repository: repositoryAt(path) };
}

/** The workspace of a run that exists, unless that is a worktree of its own. */
export function sharedWorkspace({ dir, location }: State): Workspace | undefined {
  return location.worktree ? undefined : findWorkspace(resolveLocation(dir, location).workspace);
}

/** Takes the workspace of a run that exists. A worktree that is missing is built. */
export async function withRunWorkspace<T>(
  recorder: Recorder,
  body: (locked: LockedWorkspace) => Promise<T>,
): Promise<T> {
  const { state } = recorder;
  const { dir, location, coverage } = state;
  const origin = findWorkspace(resolveLocation(dir, location).workspace);
  const mended = async (locked: LockedWorkspace): Promise<T> => {
    const { repository, lockFds } = locked;
    if (repository) await mendGit(recorder, { repository, lockFds });
    return body(locked);
  };
  if (!location.worktree)
    return withWorkspaceLock(
      dir,
      origin,
      { coverage, sources: untickedSources(recorder.state.plan, location.sources) },
      mended,
    );

  // A git that a killed owner left building the worktree still holds this lock.
  const lock = await lockWorkspace(dir, origin, workspaceLockFile(dir, origin, false));
  const rebuilt = await provideWorktree(recorder, location.worktree, origin.repository, [lock.fd]).finally(
    lock.release,
  );
  const path = workingFolder(dir, state.location);
  const workspace = { path, repository: origin.repository && repositoryAt(path) };
  // The pipeline is read from the user's workspace, so its copy here is a file like any other.
  return withWorkspaceLock(dir, workspace, { coverage, sources: [] }, (locked) =>
    mended({ ...locked, rebuilt, inWorktree: true }),
  );
}

/** The run that last had the workspace, unless that is `dir` itself. */
export function previousRun(dir: string, workspace: Workspace): string | undefined {
  const last = lastHolder(workspaceLockFile(dir, workspace, true));
  return last && last !== dir ? last : undefined;
}

/** Whether a run with file checkpoints is working there now. */
export function isWorkspaceBusy(store: string, workspace: Workspace): boolean {
  return isLocked(workspaceLockFile(join(runsFolder(store), 'any'), workspace, true));
}

/** The other run that last had the workspace, if it has left a rewind unfinished there. */
export function rewindingRun(dir: string, workspace: Workspace): string | undefined {
  const last = previousRun(dir, workspace);
  // A copy of a repository has the note of the original, whose runs work elsewhere.
  return last && isRewinding(last, workspace.repository?.top ?? workspace.path) ? last : undefined;
}

/** `coverage` is null without file checkpoints. */
export async function withWorkspaceLock<T>(
  dir: string,
  workspace: Workspace,
  { coverage, sources }: { coverage: Coverage | null; sources: string[] },
  body: (locked: LockedWorkspace) => Promise<T>,
): Promise<T> {
  const root = workspace.path;
  const lock = await lockWorkspace(
    dir,
    workspace,
    workspaceLockFile(dir, workspace, coverage !== null),
    () => {
      const other = rewindingRun(dir, workspace);
      if (other) throw problem('rewind-unfinished', { run: basename(other), workspace: root });
    },
  );
  let shared: Lock | null = null;
  try {
    shared = coverage && (await lockFilesShared(storeOfRun(dir)));
    const lockFds = shared ? [lock.fd, shared.fd] : [lock.fd];
    const files = coverage && (await openCheckpoints({ store: storeOfRun(dir), root, coverage, lockFds }));
    return await body({
      workspace: root,
      repository: workspace.repository,
      files,
      excludedFromRestore: new Set(sources),
      lockFds,
    });
  } finally {
    shared?.release();
    lock.release();
  }
}

function workspaceLockFile(dir: string, { path, repository }: Workspace, checkpointed: boolean): string {
  const locks = dirname(lockFile(dir));
  // A run without file checkpoints blocks no other, and only waits for its last owner's clean-up.
  if (!checkpointed) return join(locks, `.run-${basename(dir)}`);
  // In the work tree's own git folder, where runs from every store will look.
  if (repository) return join(repository.gitDir, 'pawl', 'workspace.lock');
  return join(locks, `.workspace-${hash('sha256', path).slice(0, 16)}`);
}

/** Names the run that took the lock last. */
function noteFile(file: string): string {
  return `${file}.run`;
}

function lastHolder(file: string): string | undefined {
  return (existsSync(noteFile(file)) && readFileSync(noteFile(file), 'utf8')) || undefined;
}

/** `check` may refuse the workspace, once it is locked and before the note changes. */
async function lockWorkspace(
  dir: string,
  { path, repository }: Workspace,
  file: string,
  check?: () => void,
): Promise<Lock> {
  mkdirSync(dirname(file), { recursive: true });
  const deadline = awakeMs() + CLEAN_UP_MS;
  for (;;) {
    const lock = await takeLock(file, 100);
    const last = lastHolder(file) ?? dir;
    if (lock) {
      try {
        await endSurvivors(dir);
        forgetHalfBuilt(dir, repository);
        // The note in a copy of a repository names a run of the original, which may be alive and well.
        if (last !== dir && existsSync(last)) await tryLocked(last, () => endSurvivors(last), 0);
        check?.();
        writeNamedFile(noteFile(file), dir);
        return lock;
      } catch (error) {
        lock.release();
        throw error;
      }
    }
    const owned = last !== dir && isLocked(lockFile(last));
    if (owned || awakeMs() > deadline) {
      throw problem('workspace-busy', {
        workspace: repository?.top ?? path,
        run: owned ? basename(last) : undefined,
      });
    }
  }
}
