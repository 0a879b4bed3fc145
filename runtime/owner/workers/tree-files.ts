// The checkpoints of a worktree that is on a worker. Here it is only a tree, so a restore just chooses another, which
// the next act takes to the worker.

import type { Checkpoints } from '../../git/checkpoints/checkpoints';

export class WorktreeTree {
  private changes = 0;
  readonly files: Checkpoints;

  /** `store` does all that needs only trees. */
  constructor(
    private tree: string,
    store: Checkpoints,
  ) {
    this.files = {
      ...store,
      snapshot: async () => this.tree,
      restore: async (_rescue, target) => this.set(target),
      prepareRestore: async (rescue, target) => ({ rescue, changes: await store.changes(rescue, target) }),
      // It differs after any change, and is so long ago that nothing waits for it or takes it for a person's edit.
      stat: () => ({ changedAt: this.changes, empty: false }),
      sync: async () => {},
      takeLargeFiles: () => [],
      excludedFiles: async () => new Map(),
      takenBack: async () => new Set(),
      withFilesOnDisk: () => Promise.reject(new Error('A worktree on a worker has no files on this disk')),
    };
  }

  get current(): string {
    return this.tree;
  }

  set(tree: string): void {
    if (tree !== this.tree) this.changes++;
    this.tree = tree;
  }
}
