// A workspace and its checkpoints, in memory. A tree is durable once it is named, as a real one is.

import type { Checkpoints } from '../../runtime/git/checkpoints';
import type { Change } from '../../runtime/summary';
import type { Machine } from './machine';

/** The file that a person edits, which no work reads. */
export const NOTES = 'notes';

export type Contents = Record<string, string>;

export class FakeFiles implements Checkpoints {
  /** Replaced on each write, so whoever holds it holds the files of that instant. */
  now: Contents = { locked: 'original' };
  /** Hears of each file just before a restore changes it. */
  onRestore: (place: FakeFiles, path: string) => void = () => {};
  readonly trees: Map<string, Contents>;
  private readonly changedAt = new Map<string, number>();
  private readonly ids: Map<string | Contents, string>;

  /** A worktree shares the checkpoints of the `workspace`. */
  constructor(
    private readonly machine: Machine,
    workspace?: FakeFiles,
  ) {
    this.trees = workspace?.trees ?? new Map();
    this.ids = workspace?.ids ?? new Map();
    if (workspace) this.onRestore = workspace.onRestore;
  }

  /** Undefined removes the file. */
  write(path: string, content: string | undefined): void {
    this.changedAt.set(path, this.machine.time);
    this.now = { ...this.now, [path]: content };
    if (content === undefined) delete this.now[path];
  }

  stat(path: string) {
    return { changedAt: this.changedAt.get(path) ?? 0, empty: this.now[path] === '' };
  }

  async sync(): Promise<void> {
    await this.machine.turn('flush files');
  }

  async snapshot(): Promise<string> {
    await this.machine.turn('snapshot');
    return this.save(this.now);
  }

  takeLargeFiles() {
    return [];
  }

  async excludedFiles(): Promise<never> {
    throw new Error('No simulated pipeline excludes a file');
  }

  async changes(from: string, to: string): Promise<Change[]> {
    return changesBetween(this.tree(from), this.tree(to));
  }

  async patch(from: string, to: string): Promise<string> {
    return JSON.stringify(await this.changes(from, to));
  }

  async withPathsFrom(base: string, source: string, pick: (path: string) => boolean): Promise<string> {
    const picked = (await this.changes(base, source)).filter(({ path }) => pick(path));
    return this.save(withChanges(this.tree(base), picked, this.tree(source)));
  }

  async merge(base: string, ours: string, theirs: string) {
    await this.machine.turn('merge');
    const [was, mine, wanted] = [base, ours, theirs].map((id) => this.tree(id));
    const changes = changesBetween(was, wanted);
    const conflicts = changes
      .map(({ path }) => path)
      .filter((path) => ![was[path], wanted[path]].includes(mine[path]));
    return conflicts.length > 0 ? { conflicts } : { tree: this.save(withChanges(mine, changes, wanted)) };
  }

  async prepareRestore(current: string, target: string) {
    await this.machine.turn('rescue');
    return { rescue: current, changes: await this.changes(current, target) };
  }

  async restore(rescue: string, target: string): Promise<void> {
    for (const { path } of await this.changes(rescue, target)) {
      await this.machine.turn(`restore ${path}`);
      this.onRestore(this, path);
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
    if (this.ids.has(contents)) return this.ids.get(contents);
    const text = Object.keys(contents)
      .sort()
      .map((path) => `${path}\0${contents[path]}\0`)
      .join('');
    const id = this.ids.get(text) ?? `t${this.trees.size}`;
    this.ids.set(text, id).set(contents, id);
    this.trees.set(id, contents);
    return id;
  }
}

export function changesBetween(from: Contents, to: Contents): Change[] {
  const changes: Change[] = [];
  if (from === to) return changes;
  for (const path in from) {
    if (from[path] !== to[path]) changes.push({ path, kind: path in to ? 'modified' : 'deleted' });
  }
  for (const path in to) if (!(path in from)) changes.push({ path, kind: 'added' });
  return changes;
}

/** `base`, with the changed paths as `source` has them. */
export function withChanges(base: Contents, changes: Change[], source: Contents): Contents {
  if (changes.length === 0) return base;
  const result = { ...base };
  for (const { path, kind } of changes) {
    if (kind === 'deleted') delete result[path];
    else result[path] = source[path];
  }
  return result;
}

/** Whether a check wrote the file. */
export function isReport(path: string): boolean {
  return path.endsWith('.report');
}
