// Taking a workspace, so that no other run and no survivor of a dead one works there.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { problem } from './errors';
import { tryLocked } from './ownership';
import { endSurvivors } from './processes/survivors';
import type { Recorder } from './recorder';
import { lockFile, storeOfRun } from './store/layout';
import { repositoryAt } from './store/locate';
import { resolveLocation } from './store/location';
import { isLocked, type Lock, takeLock } from './store/lock';
import { type Checkpoints, openCheckpoints } from './workspace/checkpoints';
import type { Coverage } from './workspace/coverage';
import type { Repository } from './workspace/repository';

export interface Workspace {
  path: string;
  repository: Repository | undefined;
}

export interface Claim {
  workspace: string;
  /** Null without file checkpoints. */
  files: Checkpoints | null;
  repository: Repository | undefined;
  /** Paths that no restore touches. */
  spared: Set<string>;
  /** Locks that whatever may outlive the owner must hold too. */
  hold: number[];
}

/** Longer than it takes to end the processes of an owner that died. */
const CLEAN_UP_MS = 10_000;

export function findWorkspace(path: string): Workspace {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw problem('no-workspace', { path });
  return { path, repository: repositoryAt(path) };
}

/** Takes the workspace of a run that exists. */
export function withRunClaim<T>({ state }: Recorder, body: (claim: Claim) => Promise<T>): Promise<T> {
  const { dir, location, coverage } = state;
  const workspace = findWorkspace(resolveLocation(dir, location).workspace);
  return withClaim(dir, workspace, { coverage, sources: location.sources }, body);
}

/** `coverage` is null without file checkpoints. */
export async function withClaim<T>(
  dir: string,
  workspace: Workspace,
  { coverage, sources }: { coverage: Coverage | null; sources: string[] },
  body: (claim: Claim) => Promise<T>,
): Promise<T> {
  const root = workspace.path;
  const lock = await lockWorkspace(dir, workspace, claimFile(dir, workspace, coverage !== null));
  try {
    const hold = [lock.fd];
    const files = coverage && (await openCheckpoints({ store: storeOfRun(dir), root, coverage, hold }));
    return await body({
      workspace: root,
      repository: workspace.repository,
      files,
      spared: new Set(sources),
      hold,
    });
  } finally {
    lock.release();
  }
}

function claimFile(dir: string, { path, repository }: Workspace, checkpointed: boolean): string {
  const locks = dirname(lockFile(dir));
  // Such a run holds no other back, and only waits for the clean-up after its own last owner.
  if (!checkpointed) return join(locks, `.run-${basename(dir)}`);
  // In the work tree's own git folder, where runs from every store will look.
  if (repository) return join(repository.gitDir, 'pawl', 'workspace.lock');
  return join(locks, `.workspace-${hash('sha256', path).slice(0, 16)}`);
}

async function lockWorkspace(dir: string, { path, repository }: Workspace, file: string): Promise<Lock> {
  // Names the run that took the lock last.
  const note = `${file}.run`;
  mkdirSync(dirname(file), { recursive: true });
  const deadline = Date.now() + CLEAN_UP_MS;
  for (;;) {
    const lock = await takeLock(file, 100);
    const last = (existsSync(note) && readFileSync(note, 'utf8')) || dir;
    if (lock) {
      try {
        await endSurvivors(dir);
        // The note in a copy of a repository names a run of the original, which may be alive and well.
        if (last !== dir && existsSync(last)) await tryLocked(last, () => endSurvivors(last), 0);
        writeFileSync(note, dir);
        return lock;
      } catch (error) {
        lock.release();
        throw error;
      }
    }
    const owned = last !== dir && isLocked(lockFile(last));
    if (owned || Date.now() > deadline) {
      throw problem('workspace-busy', {
        workspace: repository?.top ?? path,
        run: owned ? basename(last) : undefined,
      });
    }
  }
}
