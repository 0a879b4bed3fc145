// The worktrees of isolated stages, which outlive their owner unless someone clears them away.

import type { ActOf } from '../../runtime/core/actions';
import { worktreeOf } from '../../runtime/core/stage-queries';
import type { StageState } from '../../runtime/core/stage-state';
import type { State } from '../../runtime/core/state';
import { type Contents, FakeFiles } from './files';
import type { Machine } from './machine';

/** What set-up writes, which is nobody's work and never the same twice. */
export const SET_UP = 'set-up';

export class FakeWorktrees {
  /** The files of those that Pawl has removed. It saves them first, which only a test with real git can show. */
  readonly swept: Contents[] = [];
  private readonly onDisk = new Map<number, { stage: string; files: FakeFiles; ready: boolean }>();
  /** Those that the present owner has made sure of, and the latest of them for each stage. */
  private readonly open = new Map<number, FakeFiles>();
  private readonly byStage = new Map<string, FakeFiles>();

  constructor(
    private readonly machine: Machine,
    private readonly workspace: FakeFiles,
    private readonly hasSetUp: boolean,
  ) {}

  async reopen(id: number): Promise<boolean> {
    await this.machine.turn('reopen');
    const worktree = this.onDisk.get(id);
    if (worktree?.ready) this.enter(id);
    return worktree?.ready ?? false;
  }

  async build({ worktree: id, stage, from }: ActOf<'isolate'>, signal: AbortSignal) {
    const files = new FakeFiles(this.machine, this.workspace.trees);
    files.onRestore = this.workspace.onRestore;
    this.onDisk.set(id, { stage, files, ready: false });
    this.enter(id);
    await this.machine.turn('build');
    for (const [path, content] of Object.entries(files.trees.get(from))) files.write(path, content);
    if (this.hasSetUp) files.write(SET_UP, `at ${this.machine.time}`);
    return signal.aborted ? undefined : ('built' as const);
  }

  /** It is no stage's, and nothing that it holds is promised to last. */
  async withClean(id: number, tree: string, signal: AbortSignal, use: (files: FakeFiles) => Promise<void>) {
    const files = new FakeFiles(this.machine, this.workspace.trees);
    await this.machine.turn(`build of clean worktree ${id}`);
    for (const [path, content] of Object.entries(files.trees.get(tree))) files.write(path, content);
    if (this.hasSetUp) files.write(SET_UP, `at ${this.machine.time}`);
    if (!signal.aborted) await use(files);
    return undefined;
  }

  markReady(id: number): void {
    this.machine.operate('mark ready');
    this.onDisk.get(id).ready = true;
  }

  files(id: number): FakeFiles {
    if (!this.open.has(id)) throw new Error(`Worktree ${id} is not open`);
    return this.open.get(id);
  }

  /** The files of an isolated stage, if they are open, or for no stage the workspace's. */
  of(stage: string): FakeFiles | undefined {
    return stage ? this.byStage.get(stage) : this.workspace;
  }

  /** Empty for the workspace. */
  stageOf(place: FakeFiles): string {
    return [...this.onDisk.values()].find(({ files }) => files === place)?.stage ?? '';
  }

  all(): FakeFiles[] {
    return [...this.onDisk.values()].map(({ files }) => files);
  }

  /** Those that running stages will go on in. */
  waiting({ progress }: State): { node: StageState; files: FakeFiles }[] {
    return [...progress.running].flatMap((node) => {
      const { id, built } = worktreeOf(node) ?? {};
      const worktree = built && this.onDisk.get(id);
      return worktree?.ready ? { node, files: worktree.files } : [];
    });
  }

  /** A run comes to rest: it removes those that no running stage has, and syncs the others. */
  sweep({ progress }: State): void {
    const used = new Set([...progress.running].map(({ directory }) => directory.worktree?.id));
    for (const [id, { files }] of this.onDisk) {
      if (!used.has(id)) {
        this.swept.push(files.now);
        this.remove(id);
      } else if (this.open.size > 0) files.writeBack();
    }
  }

  closeAll(): void {
    this.open.clear();
    this.byStage.clear();
  }

  /** Removes some of them, and says whether there were any. */
  vanish(): boolean {
    const gone = [...this.onDisk.keys()].filter(() => this.machine.random.chance(0.7));
    for (const id of gone) this.remove(id);
    return gone.length > 0;
  }

  private remove(id: number): void {
    this.onDisk.get(id).files.clear();
    this.onDisk.delete(id);
  }

  private enter(id: number): void {
    const { stage, files } = this.onDisk.get(id);
    this.open.set(id, files);
    this.byStage.set(stage, files);
  }
}
