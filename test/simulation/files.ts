// A directory and its checkpoints, in memory. A power cut may take whatever was written and not synced.

import type { Checkpoints } from '../../runtime/git/checkpoints/checkpoints';
import { foldersAbove } from '../../runtime/git/plumbing/paths';
import type { Change } from '../../runtime/summary';
import type { Machine } from './machine';
import type { FakeTrees } from './trees';

export type Contents = Record<string, string>;

/** No work reads or writes these. A stage that protects anything protects `guarded`. */
export const PERSONS_FILES = ['notes', 'mine', 'guarded'];
export const FIRST_FILES: Contents = { locked: 'original', mine: 'original', guarded: 'original' };

interface Version {
  content: string | undefined;
  time: number;
}

export class FakeFiles implements Checkpoints {
  /** Hears of each file just before a restore changes it. */
  onRestore: (place: FakeFiles, path: string) => void = () => {};
  /** For files, and for folders, whose time is that of the last entry to come or go. */
  private readonly changedAt = new Map<string, number>();
  /** What each file has held since it was last synced, oldest first. */
  private readonly unsynced = new Map<string, Version[]>();

  /** `now` is replaced on each write, so whoever holds it holds the files of that instant. */
  constructor(
    private readonly machine: Machine,
    readonly trees: FakeTrees,
    public now: Contents = {},
  ) {}

  /** Undefined removes the file. */
  write(path: string, content: string | undefined, byRename = false): void {
    const old = this.now[path];
    if (old === undefined && content === undefined) return;
    if (!this.unsynced.has(path)) this.unsynced.set(path, []);
    this.unsynced.get(path).push({ content: old, time: this.changedAt.get(path) ?? 0 });
    const { time } = this.machine;
    if (content !== undefined && (old === undefined || byRename))
      this.changedAt.set(this.folderOf(path), time);
    this.set(path, { content, time });
    if (content === undefined || old === undefined) this.changedAt.set(this.folderOf(path), time);
  }

  stat(path: string) {
    const changedAt = this.changedAt.get(path in this.now ? path : this.folderOf(path)) ?? 0;
    return { changedAt, empty: this.now[path] === '' };
  }

  async sync(paths?: string[]): Promise<void> {
    await this.machine.turn('flush files');
    this.writeBack(paths);
  }

  /** The whole directory is removed. */
  clear(): void {
    this.now = {};
    this.unsynced.clear();
  }

  writeBack(paths = [...this.unsynced.keys()]): void {
    for (const path of paths) this.unsynced.delete(path);
  }

  /** Each unsynced file stays, is emptied, or is as it was at some earlier time. Gives those that changed. */
  losePower(): string[] {
    const { random } = this.machine;
    const before = this.now;
    for (const [path, versions] of this.unsynced) {
      const fate = random.pick(['stays', 'emptied', 'older']);
      if (fate === 'older') this.set(path, random.pick(versions));
      if (fate === 'emptied' && path in before)
        this.set(path, { content: '', time: this.changedAt.get(path) });
    }
    this.unsynced.clear();
    return changesBetween(before, this.now).map(({ path }) => path);
  }

  async snapshot(): Promise<string> {
    await this.machine.turn('snapshot');
    return this.trees.save(this.now);
  }

  takeLargeFiles() {
    return [];
  }

  async excludedFiles(): Promise<never> {
    throw new Error('No simulated pipeline excludes a file');
  }

  async changes(from: string, to: string): Promise<Change[]> {
    return changesBetween(this.trees.get(from), this.trees.get(to));
  }

  async takenBack(): Promise<Set<string>> {
    return new Set();
  }

  async patch(from: string, to: string): Promise<string> {
    return JSON.stringify(await this.changes(from, to));
  }

  async withPathsFrom(base: string, source: string, pick: (path: string) => boolean): Promise<string> {
    const picked = (await this.changes(base, source)).filter(({ path }) => pick(path));
    return this.trees.save(withChanges(this.trees.get(base), picked, this.trees.get(source)));
  }

  async differences(spans: { from: string; to: string }[]) {
    const version = (content?: string) =>
      content === undefined ? undefined : { mode: '100644', object: `=${content}` };
    return spans.map((span) => {
      const [from, to] = [this.trees.get(span.from), this.trees.get(span.to)];
      return changesBetween(from, to).map(({ path }) => ({
        path,
        before: version(from[path]),
        after: version(to[path]),
      }));
    });
  }

  async paths(tree: string): Promise<string[]> {
    return Object.keys(this.trees.get(tree));
  }

  /** An object is `=` and its content. */
  async readTexts(names: string[]) {
    return names.map((name) => {
      const colon = name.indexOf(':');
      return name.startsWith('=')
        ? name.slice(1)
        : this.trees.get(name.slice(0, colon))[name.slice(colon + 1)];
    });
  }

  async storeText(text: string): Promise<string> {
    return `=${text}`;
  }

  async withVersions(base: string, versions: Map<string, { object: string } | undefined>): Promise<string> {
    const contents = { ...this.trees.get(base) };
    for (const [path, version] of versions) {
      if (version) contents[path] = version.object.slice(1);
      else delete contents[path];
    }
    return this.trees.save(contents);
  }

  async merge(base: string, ours: string, theirs: string) {
    await this.machine.turn('merge');
    const [was, mine, wanted] = [base, ours, theirs].map((id) => this.trees.get(id));
    const changes = changesBetween(was, wanted);
    const conflicts = changes
      .map(({ path }) => path)
      .filter((path) => ![was[path], wanted[path]].includes(mine[path]));
    return conflicts.length > 0
      ? { conflicts }
      : { tree: this.trees.save(withChanges(mine, changes, wanted)) };
  }

  async prepareRestore(current: string, target: string) {
    await this.machine.turn('rescue');
    return { rescue: current, changes: await this.changes(current, target) };
  }

  async restore(rescue: string, target: string): Promise<void> {
    for (const { path } of await this.changes(rescue, target)) {
      await this.machine.turn(`restore ${path}`);
      this.onRestore(this, path);
      this.write(path, this.trees.get(target)[path], true);
    }
    await this.machine.turn('restored');
  }

  private set(path: string, { content, time }: Version): void {
    this.changedAt.set(path, time);
    this.now = { ...this.now, [path]: content };
    if (content === undefined) delete this.now[path];
  }

  /** The nearest folder above a path that exists. */
  private folderOf(path: string): string {
    const files = Object.keys(this.now);
    return foldersAbove(path).findLast((folder) => files.some((file) => file.startsWith(`${folder}/`))) ?? '';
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
