// The worktrees of a run's isolated stages. Each can be built again from its checkpoints, so none is precious.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ActOf } from '../core/actions';
import type { Failure } from '../core/events';
import type { State } from '../core/state';
import { type Checkpoints, dropIndex, openCheckpoints } from '../git/checkpoints';
import type { Repository } from '../git/repository';
import {
  createWorktree,
  inspectWorktree,
  isPrepared,
  markPrepared,
  newWorktreePath,
  reconnectWorktree,
  removeWorktree,
  type Worktree,
} from '../git/worktrees';
import type { Worktrees } from '../owner/acts/world';
import { Hooks } from '../owner/hooks';
import type { LockedWorkspace } from '../owner/workspace-lock';
import { storeOfRun, worktreeNotes } from '../store/layout';
import { portable } from '../store/run-location';
import type { Site } from './commands';

export class IsolatedWorktrees implements Worktrees {
  private readonly open = new Map<number, Checkpoints>();
  /** The workspace's place in each worktree. */
  private readonly root: string;
  /** Git reads every worktree's entry while it adds one, so they are added and removed one at a time. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly state: State,
    private readonly locked: LockedWorkspace,
    private readonly site: Site,
  ) {
    this.root = locked.repository ? portable(locked.repository.top, locked.workspace) : '';
  }

  async reopen(id: number): Promise<boolean> {
    const worktree = noted(this.state.dir, id, this.locked.repository);
    if (!worktree || inspectWorktree(worktree) !== 'ready' || !isPrepared(worktree)) return false;
    reconnectWorktree(worktree);
    await this.enter(id, worktree);
    return true;
  }

  async build(
    { worktree: id, from }: ActOf<'isolate'>,
    signal: AbortSignal,
  ): Promise<'built' | Failure | undefined> {
    const { dir, id: run } = this.state;
    const { repository, lockFds } = this.locked;
    const worktree = await this.inTurn(async () => {
      this.remove(id);
      const fresh = { path: newWorktreePath(`${run}-${id}`), owner: dir, repository };
      // Noted first, so that one which a kill leaves half built is found.
      mkdirSync(worktreeNotes(dir), { recursive: true });
      writeFileSync(join(worktreeNotes(dir), String(id)), fresh.path);
      await createWorktree(fresh, { branch: null, commit: null, lockFds });
      return fresh;
    });
    const files = await this.enter(id, worktree);
    await files.restore((await files.prepareRestore(await files.snapshot(), from)).rescue, from);
    const message = await new Hooks(this.state, this.site).setUp(join(worktree.path, this.root), signal);
    if (signal.aborted) return undefined;
    return message === undefined ? 'built' : { kind: 'error', message };
  }

  markReady(id: number): void {
    const worktree = noted(this.state.dir, id, this.locked.repository);
    if (worktree) markPrepared(worktree);
  }

  files(id: number): Checkpoints {
    const files = this.open.get(id);
    if (!files) throw new Error(`Worktree ${id} is not open`);
    return files;
  }

  /** Removes those that no running stage has. Call it only when the state is on disk. */
  sweep(): Promise<void> {
    const unused = unusedWorktrees(this.state);
    return this.inTurn(async () => {
      for (const id of unused) this.remove(id);
    });
  }

  private async enter(id: number, { path }: Worktree): Promise<Checkpoints> {
    const { dir, coverage } = this.state;
    if (!coverage) throw new Error('An isolated stage needs file checkpoints');
    const root = join(path, this.root);
    mkdirSync(root, { recursive: true });
    const files = await openCheckpoints({
      store: storeOfRun(dir),
      root,
      coverage,
      lockFds: this.locked.lockFds,
    });
    this.open.set(id, files);
    this.site.worktrees.set(id, root);
    return files;
  }

  private remove(id: number): void {
    const root = this.site.worktrees.get(id);
    if (root) dropIndex(storeOfRun(this.state.dir), root);
    for (const map of [this.open, this.site.worktrees]) map.delete(id);
    removeNoted(this.state.dir, id, this.locked.repository);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }
}

function unusedWorktrees({ dir, progress }: State): number[] {
  const used = new Set([...progress.running].map(({ directory }) => directory.worktree?.id));
  return notedIds(dir).filter((id) => !used.has(id));
}

function notedIds(runDir: string): number[] {
  return existsSync(worktreeNotes(runDir)) ? readdirSync(worktreeNotes(runDir)).map(Number) : [];
}

function noted(runDir: string, id: number, repository: Repository | undefined): Worktree | undefined {
  const note = join(worktreeNotes(runDir), String(id));
  const path = existsSync(note) ? readFileSync(note, 'utf8') : '';
  return path ? { path, owner: runDir, repository } : undefined;
}

function removeNoted(runDir: string, id: number, repository: Repository | undefined): void {
  const worktree = noted(runDir, id, repository);
  if (worktree) removeWorktree(worktree);
  rmSync(join(worktreeNotes(runDir), String(id)), { force: true });
}

/** For a run that nobody is driving. Its lock is held, and none of its processes is left. */
export function removeIsolatedWorktrees(runDir: string, repository: Repository | undefined): void {
  for (const id of notedIds(runDir)) removeNoted(runDir, id, repository);
}
