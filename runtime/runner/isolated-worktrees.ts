// The worktrees of a run's isolated stages. Each can be built again from its checkpoints, so none is precious.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ActOf } from '../core/actions';
import type { Failure } from '../core/events';
import { type StageState, worktreeOf } from '../core/stage-state';
import type { State } from '../core/state';
import { messageOf } from '../errors';
import { type Checkpoints, dropIndex, openCheckpoints } from '../git/checkpoints';
import { forWorktree } from '../git/inherited-variables';
import { syncMirrors } from '../git/mirrors';
import type { Repository } from '../git/repository';
import {
  createWorktree,
  inspectWorktree,
  isPrepared,
  markPrepared,
  newWorktreePath,
  reconnectWorktree,
  removeWorktree,
  type Worktree,
} from '../git/worktrees';
import { storeOfRun, worktreeNotes } from '../store/layout';
import { syncFileSystem } from '../system/files';
import { portable, resolveLocation } from '../store/run-location';
import { TaskQueue } from '../system/queue';
import { Commands } from './commands';
import { LocalRunner } from './local-runner';
import type { Runner, Worktrees } from './runner';

/** Runs `isolation.setup` in a fresh worktree. Gives what went wrong, if anything did. */
type SetUp = (commands: Commands, signal: AbortSignal) => Promise<string | undefined>;

export class IsolatedWorktrees implements Worktrees {
  private readonly runners = new Map<number, LocalRunner>();
  /** Git reads every worktree's entry while it adds one, so they are added and removed one at a time. */
  private readonly queue = new TaskQueue();

  constructor(
    private readonly state: State,
    private readonly workspace: Commands,
    private readonly git: { repository: Repository | undefined; lockFds: number[] },
    private readonly setUp: SetUp,
  ) {}

  get anyOpen(): boolean {
    return this.runners.size > 0;
  }

  /** The workspace's path inside a worktree. */
  private get root(): string {
    const { repository } = this.git;
    return repository ? portable(repository.top, this.workspace.directory) : '';
  }

  async reopen(id: number): Promise<boolean> {
    const worktree = noted(this.state.dir, id, this.git.repository);
    if (!worktree || inspectWorktree(worktree) !== 'ready' || !isPrepared(worktree)) return false;
    reconnectWorktree(worktree);
    this.shareLinks(worktree);
    await this.enter(id, worktree);
    return true;
  }

  async build(
    { worktree: id, from }: ActOf<'isolate'>,
    signal: AbortSignal,
  ): Promise<'built' | Failure | undefined> {
    const { dir, id: run } = this.state;
    const { repository, lockFds } = this.git;
    const worktree = await this.queue.run(async () => {
      this.remove(id);
      const fresh = { path: newWorktreePath(`${run}-${id}`), owner: dir, repository };
      // Noted first, so that one which a kill leaves half built is found.
      mkdirSync(worktreeNotes(dir), { recursive: true });
      writeFileSync(join(worktreeNotes(dir), String(id)), fresh.path);
      const covered = { root: this.root, nested: this.state.coverage?.nested ?? [] };
      await createWorktree(fresh, { branch: null, commit: null, covered, lockFds });
      return fresh;
    });
    const { files, commands } = await this.enter(id, worktree);
    await files.restore((await files.prepareRestore(await files.snapshot(), from)).rescue, from);
    const message = await this.setUp(commands, signal);
    if (signal.aborted) return undefined;
    return message === undefined ? 'built' : { kind: 'error', message };
  }

  markReady(id: number): void {
    const worktree = noted(this.state.dir, id, this.git.repository);
    if (worktree) markPrepared(worktree);
  }

  /** For a run that comes to rest with worktrees. Their ignored files and git's own are in no checkpoint. */
  sync(): void {
    const [runner] = this.runners.values();
    if (runner) syncFileSystem(runner.commands.directory);
  }

  pathOf(id: number): string | undefined {
    return noted(this.state.dir, id, this.git.repository)?.path;
  }

  afterWork(id: number | null): void {
    const { dir, location } = this.state;
    if (this.state.plan.isolation.link.length === 0) return;
    // The run's own comes last, and so is given what the stage has added.
    for (const worktree of [id !== null && noted(dir, id, this.git.repository), location.worktree])
      if (worktree) this.shareLinks(worktree);
  }

  private shareLinks({ path }: { path: string }): void {
    try {
      syncMirrors(resolveLocation(this.state.dir, this.state.location).workspace, path);
    } catch (error) {
      this.workspace.shared.observer({ type: 'notice', level: 'warning', message: messageOf(error) });
    }
  }

  runner(id: number): Runner {
    const runner = this.runners.get(id);
    if (!runner) throw new Error(`Worktree ${id} is not open`);
    return runner;
  }

  /** Removes those that no running stage has. Call it only when the state is on disk. */
  sweep(): Promise<void> {
    const unused = unusedWorktrees(this.state);
    return this.queue.run(async () => {
      for (const id of unused) this.remove(id);
    });
  }

  private async enter(id: number, { path }: Worktree): Promise<{ files: Checkpoints; commands: Commands }> {
    const { dir, coverage, plan } = this.state;
    const { lockFds } = this.git;
    const { shared, directory } = this.workspace;
    if (!coverage) throw new Error('An isolated stage needs file checkpoints');
    const root = join(path, this.root);
    mkdirSync(root, { recursive: true });
    const files = await openCheckpoints({ store: storeOfRun(dir), root, coverage, lockFds });
    const commands = new Commands(
      { ...shared, environment: await forWorktree(shared.environment, root, plan.isolation) },
      root,
      plan.isolation.link.map((each) => join(directory, each)),
    );
    this.runners.set(id, new LocalRunner(commands, files));
    return { files, commands };
  }

  private remove(id: number): void {
    this.afterWork(id);
    const root = this.runners.get(id)?.commands.directory;
    if (root) dropIndex(storeOfRun(this.state.dir), root);
    this.runners.delete(id);
    removeNoted(this.state.dir, id, this.git.repository);
  }
}

function unusedWorktrees({ dir, progress }: State): number[] {
  const used = new Set([...progress.running].map(({ directory }) => directory.worktree?.id));
  return notedIds(dir).filter((id) => !used.has(id));
}

function notedIds(runDir: string): number[] {
  return existsSync(worktreeNotes(runDir)) ? readdirSync(worktreeNotes(runDir)).map(Number) : [];
}

function noted(runDir: string, id: number, repository: Repository | undefined): Worktree | undefined {
  const note = join(worktreeNotes(runDir), String(id));
  const path = existsSync(note) ? readFileSync(note, 'utf8') : '';
  return path ? { path, owner: runDir, repository } : undefined;
}

function removeNoted(runDir: string, id: number, repository: Repository | undefined): void {
  const worktree = noted(runDir, id, repository);
  if (worktree) removeWorktree(worktree);
  rmSync(join(worktreeNotes(runDir), String(id)), { force: true });
}

/** For a run that nobody is driving. Its lock is held, and none of its processes is left. */
export function removeIsolatedWorktrees(runDir: string, repository: Repository | undefined): void {
  for (const id of notedIds(runDir)) removeNoted(runDir, id, repository);
}

/** The files of the worktrees that running stages will go on in. The run's lock and the workspace's are held. */
export async function openExistingWorktrees(
  { dir, coverage, progress }: State,
  {
    workspace,
    repository,
    lockFds,
  }: { workspace: string; repository: Repository | undefined; lockFds: number[] },
): Promise<{ node: StageState; files: Checkpoints }[]> {
  const opened: { node: StageState; files: Checkpoints }[] = [];
  for (const node of progress.running) {
    const { id, built } = worktreeOf(node) ?? {};
    const worktree = built && id ? noted(dir, id, repository) : undefined;
    if (!worktree || !coverage || inspectWorktree(worktree) !== 'ready' || !isPrepared(worktree)) continue;
    const root = join(worktree.path, repository ? portable(repository.top, workspace) : '');
    if (existsSync(root))
      opened.push({
        node,
        files: await openCheckpoints({ store: storeOfRun(dir), root, coverage, lockFds }),
      });
  }
  return opened;
}
