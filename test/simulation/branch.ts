// The run's branch, in a repository that may collect the commits that are not on it.
import type { Branch } from '../../runtime/owner/acts/act-context';
import { type Contents, changesBetween, type FakeFiles, withChanges } from './files';
import type { Machine } from './machine';

export interface FakeCommit {
  id: string;
  parent: FakeCommit | undefined;
  stage: string;
  time: number;
  files: Contents;
}

export class FakeBranch implements Branch {
  private tip: FakeCommit | undefined;
  private commits = new Map<string, FakeCommit>();

  constructor(
    private readonly machine: Machine,
    private readonly files: FakeFiles,
  ) {}

  async has(commit: string): Promise<boolean> {
    return this.commits.has(commit);
  }

  async commit(parentId: string | null, { stage, time, from, to }: Parameters<Branch['commit']>[1]) {
    await this.machine.turn('commit');
    const parent = this.find(parentId);
    const [before, after] = [this.files.trees.get(from), this.files.trees.get(to)];
    const id = `${parentId ?? ''}(${stage} ${time} ${from} ${to})`;
    const files = withChanges(parent?.files ?? {}, changesBetween(before, after), after);
    this.commits.set(id, { id, parent, stage, time, files });
    return id;
  }

  async move(commit: string | null): Promise<undefined> {
    await this.machine.turn('move branch');
    this.tip = this.find(commit);
    this.machine.operate('moved branch');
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

  collect(): void {
    this.commits = new Map(this.log().map((commit) => [commit.id, commit]));
  }

  private find(id: string | null): FakeCommit | undefined {
    if (id !== null && !this.commits.has(id)) throw new Error(`There is no commit ${id}`);
    return this.commits.get(id);
  }
}
