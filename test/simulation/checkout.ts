// A person's own use of git in the workspace.
import { type Contents, changesBetween, type FakeFiles } from './files';
import type { Machine } from './machine';

export class FakeCheckout {
  /** All that they have committed or stashed. */
  readonly saved: Contents[] = [];
  headMovedAt = 0;
  private committed: Contents;

  constructor(
    private readonly machine: Machine,
    private readonly files: FakeFiles,
  ) {
    this.committed = files.now;
  }

  commit(): void {
    this.committed = this.files.now;
    this.saved.push(this.committed);
    this.headMovedAt = this.machine.time;
  }

  /** Takes new files too. Gives the paths that it changed. */
  stash(): string[] {
    this.saved.push(this.files.now);
    return this.checkOut(this.committed);
  }

  pop(): void {
    this.checkOut(this.saved.at(-1));
  }

  /** Stashes, and goes to a branch that differs in one file. */
  switch(): string[] {
    this.committed = { ...this.committed, mine: `branch ${this.saved.length}` };
    this.headMovedAt = this.machine.time;
    return this.stash();
  }

  private checkOut(contents: Contents): string[] {
    const paths = changesBetween(this.files.now, contents).map(({ path }) => path);
    for (const path of paths) this.files.write(path, contents[path], true);
    this.files.writeBack(paths);
    return paths;
  }
}
