// The run's branch, in a repository that may collect the commits that are not on it.
import type { Branch } from '../../runtime/owner/acts/act-context';
import { type Contents, changesBetween } from './files';
import type { Oracle } from './oracle';
import type { FakeStore } from './store';

export interface FakeCommit {
  id: string;
  parent: FakeCommit | undefined;
  /** Null for the commit of the run's result. */
  stage: string | null;
  time: number;
  files: Contents;
}

export class FakeBranch implements Branch {
  private tip: FakeCommit | undefined;

  constructor(
    private readonly store: FakeStore,
    private readonly oracle: Oracle,
  ) {}

  async has(commit: string): Promise<boolean> {
    return this.store.commits.has(commit);
  }

  async commit(parentId: string | null, { stage, time, from, to, spans }: Parameters<Branch['commit']>[1]) {
    await this.store.machine.turn('commit');
    const parent = this.find(parentId);
    const { trees } = this.store;
    const own: Contents = {};
    for (const span of spans) {
      const left = trees.get(span.to);
      for (const { path } of changesBetween(trees.get(span.from), left)) own[path] = left[path];
    }
    this.oracle.edits.checkCommit(stage, own);
    const id = `${parentId ?? ''}(${stage} ${time} ${from.slice(-4)} ${to.slice(-4)})`;
    const files = { ...parent?.files };
    for (const path in own) files[path] = trees.get(to)[path];
    this.store.commits.set(id, { id, parent, stage, time, files });
    return id;
  }

  async commitResult(parentId: string | null, { time, to }: Parameters<Branch['commitResult']>[1]) {
    await this.store.machine.turn('commit');
    const id = `${parentId ?? ''}(result ${time} ${to.slice(-4)})`;
    const files = this.store.trees.get(to);
    this.store.commits.set(id, { id, parent: this.find(parentId), stage: null, time, files });
    return id;
  }

  async move(commit: string | null): Promise<undefined> {
    await this.store.machine.turn('move branch');
    this.tip = this.find(commit);
    this.store.machine.operate('moved branch');
  }

  async head(): Promise<string | null> {
    return this.tip?.id ?? null;
  }

  async movedByOthers(): Promise<null> {
    return null;
  }

  /** Oldest first. */
  log(): FakeCommit[] {
    const log: FakeCommit[] = [];
    for (let commit = this.tip; commit; commit = commit.parent) log.unshift(commit);
    return log;
  }

  /** The work commits all that is in the run's worktree. */
  commitWork(stage: string, files: Contents): void {
    const { machine, commits } = this.store;
    this.tip = { id: `work ${machine.operations}`, parent: this.tip, stage, time: machine.time, files };
    commits.set(this.tip.id, this.tip);
  }

  private find(id: string | null): FakeCommit | undefined {
    if (id !== null && !this.store.commits.has(id)) throw new Error(`There is no commit ${id}`);
    return this.store.commits.get(id);
  }
}
