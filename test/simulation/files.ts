// A workspace and its checkpoints, in memory. A tree is durable once it is named, as a real one is.
import type { Change } from '../../runtime/summary';
import type { Checkpoints } from '../../runtime/workspace/checkpoints';
import type { Machine } from './machine';

export type Contents = Record<string, string>;

export class FakeFiles implements Checkpoints {
  /** Replaced on each write, so whoever holds it holds the files of that instant. */
  now: Contents = { locked: 'original' };
  /** Hears of each file just before a restore replaces it. */
  onReplace: (path: string, content: string) => void = () => {};
  readonly trees = new Map<string, Contents>();
  private readonly ids = new Map<string, string>();

  constructor(private readonly machine: Machine) {}

  /** Undefined removes the file. */
  write(path: string, content: string | undefined): void {
    const { [path]: _old, ...others } = this.now;
    this.now = content === undefined ? others : { ...others, [path]: content };
  }

  async snapshot(): Promise<string> {
    await this.machine.turn('snapshot');
    return this.save(this.now);
  }

  async changes(from: string, to: string): Promise<Change[]> {
    return changesBetween(this.tree(from), this.tree(to));
  }

  async patch(): Promise<string> {
    throw new Error('No act shows a patch');
  }

  async graft(base: string, source: string, pick: (path: string) => boolean): Promise<string> {
    const kept = Object.entries(this.tree(base)).filter(([path]) => !pick(path));
    const taken = Object.entries(this.tree(source)).filter(([path]) => pick(path));
    return this.save(Object.fromEntries([...kept, ...taken]));
  }

  async prepareRestore(current: string, target: string) {
    await this.machine.turn('rescue');
    return { rescue: current, changes: await this.changes(current, target) };
  }

  async restore(rescue: string, target: string): Promise<void> {
    for (const { path } of await this.changes(rescue, target)) {
      await this.machine.turn(`restore ${path}`);
      if (path in this.now) this.onReplace(path, this.now[path]);
      this.write(path, this.tree(target)[path]);
    }
    await this.machine.turn('restored');
  }

  private tree(id: string): Contents {
    const contents = this.trees.get(id);
    if (!contents) throw new Error(`There is no tree ${id}`);
    return contents;
  }

  private save(contents: Contents): string {
    const text = Object.keys(contents)
      .sort()
      .map((path) => `${path}\0${contents[path]}\0`)
      .join('');
    const id = this.ids.get(text) ?? `t${this.ids.size}`;
    this.ids.set(text, id);
    this.trees.set(id, contents);
    return id;
  }
}

export function changesBetween(from: Contents, to: Contents): Change[] {
  return Object.keys({ ...from, ...to })
    .filter((path) => from[path] !== to[path])
    .map((path) => ({ path, kind: path in from ? (path in to ? 'modified' : 'deleted') : 'added' }));
}
