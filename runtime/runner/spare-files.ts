// Keeps the files of finished worktrees for later ones, since writing them is most of what a worktree costs.
// Only untouched files pass on. The next worktree has a path, and so a git folder, of its own.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { moveIndex } from '../git/checkpoints/kept-indexes';
import { removeTouched } from '../git/worktrees/untouched';
import {
  type CheckedOut,
  type Checkout,
  createWorktree,
  isOwn,
  moveFiles,
  newWorktreePath,
  type Worktree,
} from '../git/worktrees/worktrees';
import { storeOfRun } from '../store/layout';
import { isInUse, processClock } from '../system/folder-users';
import { freeId, note, removeNoted } from './worktree-notes';

/** It is noted like a half-built worktree, so that after a kill the next owner removes it. */
interface Spare extends CheckedOut {
  id: number;
  path: string;
}

export class SpareFiles {
  /** By the path of each worktree that this owner has built. */
  private readonly built = new Map<string, { files: CheckedOut; since: number }>();
  private readonly spares: Spare[] = [];

  /** `root` is the workspace's path inside a worktree. */
  constructor(
    private readonly runDir: string,
    private readonly root: string,
  ) {}

  has(id: number): boolean {
    return this.spares.some((spare) => spare.id === id);
  }

  /** Leaves them all to the next sweep. */
  release(): void {
    this.spares.length = 0;
    this.built.clear();
  }

  async create(worktree: Worktree, checkout: Checkout): Promise<void> {
    const since = processClock();
    const spare = this.take();
    const files = await createWorktree(worktree, { ...checkout, reuse: { from: spare } });
    if (files) this.built.set(worktree.path, { files, since });
    if (!spare) return;
    if (!existsSync(spare.path)) this.moveIndex(spare.path, worktree.path);
    removeNoted(this.runDir, spare.id, undefined);
  }

  /** Takes the files out of a worktree that is about to be removed, and that holds nothing unsaved. */
  keep(worktree: Worktree): void {
    const { files, since = 0 } = this.built.get(worktree.path) ?? {};
    this.built.delete(worktree.path);
    if (!files || !isOwn(worktree)) return;
    const spare = { ...files, id: freeId(this.runDir), path: newWorktreePath('spare') };
    note(this.runDir, spare.id, spare.path);
    const moved = moveFiles(worktree, spare.path);
    // Looked at after the move, when no process can come in by the old path any more.
    if (!moved || isInUse([basename(worktree.path), basename(spare.path)], since)) {
      removeNoted(this.runDir, spare.id, undefined);
      return;
    }
    this.moveIndex(worktree.path, spare.path);
    this.spares.push(spare);
  }

  /** A spare with only untouched files in it. One that cannot be cleared is left to the sweep, which says why. */
  private take(): Spare | undefined {
    const spare = this.spares.pop();
    try {
      return spare && removeTouched(spare.path, spare.stamp) ? spare : undefined;
    } catch {
      return undefined;
    }
  }

  /** What snapshots know of the untouched files stays true. */
  private moveIndex(from: string, to: string): void {
    moveIndex(storeOfRun(this.runDir), join(from, this.root), join(to, this.root));
  }
}
