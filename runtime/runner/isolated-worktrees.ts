// The worktrees of a run's isolated stages. Each can be built again from its checkpoints.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ActOf } from '../core/actions';
import type { Failure, Tree } from '../core/event-fields';
import { worktreeOf } from '../core/stage-queries';
import type { StageState } from '../core/stage-state';
import type { State } from '../core/state';
import { stageAt } from '../core/state';
import { messageOf } from '../errors';
import { type Checkpoints, openCheckpoints } from '../git/checkpoints/checkpoints';
import type { Repository } from '../git/repository/repository';
import { replacedLinks } from '../git/worktrees/copy-ignored';
import { syncMirrors } from '../git/worktrees/mirrors';
import { notingSetUp, type WorktreeView } from '../git/worktrees/uncovered-work';
import {
  inspectWorktree,
  isPrepared,
  markPrepared,
  mayHoldWork,
  newWorktreePath,
  readNote,
  reconnectWorktree,
  type Worktree,
} from '../git/worktrees/worktrees';
import { storeOfRun, worktreeNotes } from '../store/layout';
import { portable, resolveLocation } from '../store/run-location';
import { rename, syncFileSystem } from '../system/files';
import { TaskQueue } from '../system/queue';
import { carryRepositories, madeIn, whyNotCarried } from './carry-repositories';
import { enterWorktree, type SetUp, type WorktreeSettings, withCleanWorktree } from './clean-worktree';
import type { Commands } from './commands';
import { LocalRunner } from './local-runner';
import type { Runner, Worktrees } from './runner';
import { SpareFiles } from './spare-files';
import { syncUncovered } from './sync-worktree';
import { unignoredStamps, whyUnignoredStay } from './unignored-work';
import { freeId, note, noted, viewOf } from './worktree-notes';
import { type Removal, removeOnceSaved, unusedWorktrees } from './worktree-removal';

export class IsolatedWorktrees implements Worktrees {
  private readonly runners = new Map<number, LocalRunner>();
  /** Those that no sweep removes: a recheck's, and those that had to stay, which one owner says only once. */
  private readonly kept = new Set<number>();
  /** Git reads every worktree's entry while it adds one, so they are added and removed one at a time. */
  private readonly queue = new TaskQueue();
  private readonly spares: SpareFiles;

  constructor(
    private readonly state: State,
    private readonly workspace: Commands,
    private readonly git: { repository: Repository | undefined; lockFds: number[] },
    private readonly setUp: SetUp,
    private readonly record: Removal['record'],
  ) {
    this.spares = new SpareFiles(state.dir, this.root);
  }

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
    const worktree = await this.add(id);
    const { files, commands } = await this.enter(id, worktree);
    await files.restore((await files.prepareRestore(await files.snapshot(), from)).rescue, from);
    const setUp = (): Promise<string | undefined> => this.setUp(commands, this.state.plan.isolation, signal);
    const view = viewOf(this.state, worktree.path, this.root);
    const message = await (this.state.plan.isolation.setup ? notingSetUp(view, setUp) : setUp());
    if (signal.aborted) return undefined;
    syncUncovered(this.state, worktree.path);
    return message === undefined ? 'built' : { kind: 'error', message };
  }

  /** It is never marked as prepared, so nothing in it is taken for work to save. */
  withClean(
    id: number,
    tree: string,
    signal: AbortSignal,
    use: (runner: Runner) => Promise<void>,
  ): Promise<string | undefined> {
    // No stage has it, so a sweep would take it. The next owner's does, after a kill.
    this.kept.add(id);
    const add = async (): Promise<string> => (await this.add(id)).path;
    const remove = (): Promise<boolean> => this.queue.run(() => this.remove(id));
    return withCleanWorktree({ ...this.settings, setUp: this.setUp, add, remove }, tree, signal, use);
  }

  async markReady({ worktree: id, stage, changes }: ActOf<'isolate'>): Promise<void> {
    const { dir, progress } = this.state;
    const worktree = noted(dir, id, this.git.repository);
    if (!worktree) return;
    const origin = worktreeOf(stageAt(progress, stage))?.origin;
    const unignored = origin ? await unignoredStamps(this.state, join(worktree.path, this.root), origin) : {};
    markPrepared(worktree, { stage, origin, unignored });
    if (!changes) return;
    // The stage's earlier changes have been brought over, so the repositories that it made come too.
    await this.queue.run(async () => {
      const [earlier] = unusedWorktrees(this.state)
        .sort((a, b) => b - a)
        .filter((each) => readNote(this.view(each)?.path ?? '')?.stage === stage);
      const view = this.view(earlier);
      if (!view || earlier === undefined) return;
      const root = join(worktree.path, this.root);
      const made = (await madeIn(view)).filter((path) => existsSync(join(root, path)));
      carryRepositories(view, made, root);
      this.kept.delete(earlier);
    });
  }

  async whyNotMerged(node: StageState, tree?: Tree): Promise<string | undefined> {
    const { worktree } = node.directory;
    const view = this.view(worktree?.id);
    if (!view) return undefined;
    if (tree === undefined) return whyNotCarried(view, this.outerFolder(node));
    const unignored = tree && (await whyUnignoredStay(this.state, view, tree));
    // With no change to its files, no merge will follow.
    return unignored || whyNotCarried(view, worktreeOf(node) && tree === worktree?.origin ? null : undefined);
  }

  async prepareCarry(node: StageState): Promise<() => void> {
    const view = this.view(node.directory.worktree?.id);
    const made = view ? await madeIn(view) : [];
    return () => view && carryRepositories(view, made, this.outerFolder(node));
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
    const { dir, location, plan } = this.state;
    const { workspace } = resolveLocation(dir, location);
    const { said, observer } = this.workspace.shared;
    const warn = (message: string): void => {
      if (said.size < said.add(message).size) observer({ type: 'notice', level: 'warning', message });
    };
    try {
      syncMirrors(workspace, path);
      for (const link of replacedLinks(workspace, join(path, this.root), plan.isolation.link))
        warn(
          `${link} in a worktree is no longer the link that "isolation.link" makes. What is written there is not shared, and goes with the worktree.`,
        );
    } catch (error) {
      warn(messageOf(error));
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
      for (const id of unused)
        if (!this.kept.has(id) && !this.spares.has(id) && !(await this.remove(id))) this.kept.add(id);
    });
  }

  /** The last sweep, which also takes the spare files. */
  async close(): Promise<void> {
    await this.queue.run(async () => this.spares.release());
    await this.sweep();
  }

  private add(id: number): Promise<Worktree> {
    const { dir, id: run } = this.state;
    const { repository, lockFds } = this.git;
    return this.queue.run(async () => {
      if (!(await this.remove(id))) {
        // It gives up its id for one that no stage has.
        const free = freeId(dir);
        rename(join(worktreeNotes(dir), String(id)), join(worktreeNotes(dir), String(free)));
        this.kept.add(free);
      }
      const fresh = { path: newWorktreePath(`${run}-${id}`), owner: dir, repository };
      note(dir, id, fresh.path);
      const covered = { root: this.root, nested: this.state.coverage?.nested ?? [] };
      await this.spares.create(fresh, { branch: null, commit: null, covered, lockFds });
      return fresh;
    });
  }

  private get settings(): WorktreeSettings {
    const { dir, coverage, plan } = this.state;
    if (!coverage) throw new Error('A worktree needs file checkpoints');
    const { workspace, root, git } = this;
    return {
      workspace,
      root,
      store: storeOfRun(dir),
      coverage,
      isolation: plan.isolation,
      lockFds: git.lockFds,
    };
  }

  private async enter(id: number, { path }: Worktree): ReturnType<typeof enterWorktree> {
    const { files, commands } = await enterWorktree(path, this.settings);
    this.runners.set(id, new LocalRunner(commands, files));
    return { files, commands };
  }

  private view(id: number | null | undefined): WorktreeView | undefined {
    const worktree = id ? noted(this.state.dir, id, this.git.repository) : undefined;
    return worktree && mayHoldWork(worktree) ? viewOf(this.state, worktree.path, this.root) : undefined;
  }

  private outerFolder({ outerDirectory: { worktree } }: StageState): string {
    return this.runners.get(worktree?.id ?? -1)?.commands.directory ?? this.workspace.directory;
  }

  private async remove(id: number): Promise<boolean> {
    const { state, root, record, spares } = this;
    const { repository, lockFds } = this.git;
    const files = this.runners.get(id)?.files ?? undefined;
    this.runners.delete(id);
    const { observer } = this.workspace.shared;
    return removeOnceSaved({ state, repository, root, lockFds, observer, record, spares }, id, files);
  }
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
