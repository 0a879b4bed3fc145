// After a power cut, checkpoints bring back the files that they cover. A new worktree's others must be on disk.
import type { State } from '../core/state';
import { syncFileSystem } from '../system/files';

export function syncUncovered({ plan, coverage }: State, path: string): void {
  const { setup, copy, link } = plan.isolation;
  if (setup || copy.length + link.length > 0 || coverage?.exclude) syncFileSystem(path);
}
