// Remembers the latest comparison of two trees, since planning a restore and carrying it out ask for it several times.
import type { Git } from '../plumbing/run-git';
import { compare, requireContent, type TreeChange, type TreeId } from '../plumbing/trees';

export class Comparisons {
  private latest: { from: TreeId; to: TreeId; changes: TreeChange[]; stored?: boolean } | undefined;

  constructor(private readonly git: Git) {}

  async between(from: TreeId, to: TreeId): Promise<TreeChange[]> {
    if (this.latest?.from !== from || this.latest.to !== to)
      this.latest = { from, to, changes: await compare(this.git, from, to) };
    return this.latest.changes;
  }

  /** Throws unless the store has the new content of each change. */
  async requireContent(changes: TreeChange[]): Promise<void> {
    const latest = this.latest?.changes === changes ? this.latest : undefined;
    if (!latest?.stored) await requireContent(this.git, changes);
    if (latest) latest.stored = true;
  }
}
