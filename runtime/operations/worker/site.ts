// Where a session's commands run: a worktree, and a folder that stands in for the run's.

import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Json } from '../../../compiler/plan';
import { problem } from '../../errors';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { forWorktree } from '../../git/repository/inherited-variables';
import { notingSetUp } from '../../git/worktrees/uncovered-work';
import { runHook } from '../../owner/hooks';
import type { Message } from '../../owner/mailbox/messages';
import { serve } from '../../owner/mailbox/serve';
import type { Observer } from '../../progress';
import { Commands, type RunResources } from '../../runner/commands';
import { LocalRunner } from '../../runner/local-runner';
import { baseEnvironment } from '../../runner/processes/environment';
import { type Launcher, openLauncher } from '../../runner/processes/launcher';
import { Secrets } from '../../runner/secrets/secrets';
import { writeFiles } from '../../runner/temporal/folders';
import type { Order, WorktreeOrder } from '../../runner/temporal/protocol';
import { lockFile, runsFolder } from '../../store/layout';
import { type Lock, takeLock } from '../../store/lock';
import { rename } from '../../system/files';
import { TaskQueue } from '../../system/queue';
import { removeFolder } from '../../system/remove-folder';
import { msToNextSecond, sleep } from '../../system/timers';
import { freshWorktree, putTree } from './fresh-worktree';
import { type Home, removeSession } from './home';
import { LeftBehind } from './left-behind';

export interface Ready {
  files: Checkpoints;
  leftBehind: LeftBehind;
}

const NO_ISOLATION = { link: [], copy: [], setup: null };

export class Site {
  readonly dir: string;
  private readonly worktree: ReturnType<Home['takeWorktree']>;
  private readonly queue = new TaskQueue();
  private readonly callers: RunResources['callers'] = new Map();
  private opened:
    | { lock: Lock; launcher: Launcher; stopServing(): Promise<void>; environment: Record<string, string> }
    | undefined;
  private ready: Ready | undefined;
  /** The files as they were last saved. Undefined where that is not known. */
  tree: string | undefined;

  constructor(
    private readonly home: Home,
    private readonly run: string,
    session: string,
  ) {
    this.dir = join(runsFolder(home.dir), session);
    this.worktree = home.takeWorktree();
  }

  /** Gives a runner whose worktree is as the order says. Undefined if it was stopped, and text if set-up failed. */
  prepare(
    order: Order,
    secrets: Secrets,
    observer: Observer,
    signal: AbortSignal,
  ): Promise<(Ready & { runner: LocalRunner; tree: string }) | string | undefined> {
    return this.queue.run(async () => {
      const commands = await this.commands(secrets, observer);
      const isNew = !this.ready;
      const ready = this.ready ?? (await this.build(order.worktree, commands, signal));
      if (typeof ready !== 'object') return ready;
      this.ready = ready;
      const { files } = ready;
      if (order.tree && order.tree !== this.tree && (isNew || !order.keep)) {
        const current = await files.snapshot();
        if (!isNew) await nextSecond(files, current, order.tree);
        this.tree = undefined;
        await putTree(files, current, order.tree);
        this.tree = order.tree;
      }
      this.tree ??= await files.snapshot();
      if (order.folders) await this.addFolders(order.folders);
      return { ...ready, runner: new LocalRunner(commands, files), tree: this.tree };
    });
  }

  /** Call it once no act is running. */
  async close(): Promise<void> {
    const { opened } = this;
    if (opened) {
      await opened.stopServing();
      opened.launcher.close();
      await removeSession(this.dir);
      opened.lock.release();
      rmSync(lockFile(this.dir), { force: true });
    }
    // A worktree whose processes could not be ended is never used again.
    this.worktree.release();
  }

  private async commands(secrets: Secrets, observer: Observer): Promise<Commands> {
    const { dir, home, callers } = this;
    const { path } = this.worktree;
    if (!this.opened) {
      mkdirSync(join(dir, 'attempts'), { recursive: true });
      // Work that calls its owner looks at this lock to see whether one lives.
      const lock = await takeLock(lockFile(dir), 1000);
      if (!lock) throw problem('run-busy', { run: this.run });
      const base = { ...baseEnvironment(dir), PAWL_RUN_ID: this.run, PAWL_RUN_DIR: dir };
      this.opened = {
        lock,
        environment: await forWorktree(base, path, NO_ISOLATION),
        launcher: openLauncher({ dir, lockFds: [home.lock.fd] }),
        stopServing: serve<Message>(dir, (message) => this.answer(message)),
      };
    }
    const { launcher, environment } = this.opened;
    const shared = {
      runDir: dir,
      launcher,
      environment,
      envFiles: { given: [], open: [] },
      secrets,
      observer,
      said: new Set<string>(),
      callers,
    };
    // A container's git needs the objects that the worktree borrows.
    return new Commands(shared, path, [join(home.objects.gitDir, 'objects')]);
  }

  private async answer(message: Message): Promise<Json> {
    const caller = message.type === 'call' && this.callers.get(message.caller);
    if (!caller) throw problem('not-in-work');
    const value = await caller(message.call);
    return value === undefined ? { ending: true } : { value };
  }

  private async build(
    order: WorktreeOrder,
    commands: Commands,
    signal: AbortSignal,
  ): Promise<Ready | string | undefined> {
    const { home } = this;
    const { path } = this.worktree;
    const { files, head } = await freshWorktree(home, path, order);
    const leftBehind = new LeftBehind(home.dir, path, order, files, head);
    const { setUp } = order;
    this.tree = order.from;
    if (setUp) {
      const failure = await notingSetUp(leftBehind.view, () => runHook(commands, 'setup', setUp, {}, signal));
      if (failure !== undefined || signal.aborted) return failure;
      this.tree = await files.snapshot();
      await leftBehind.noteSetUp(this.tree);
    }
    return { files, leftBehind };
  }

  /** An attempt's folder that is here already is the newer. */
  private async addFolders(tree: string): Promise<void> {
    const arrived = join(this.dir, 'arrived');
    removeFolder(arrived);
    await writeFiles(this.home.objects, tree, arrived);
    for (const name of readdirSync(join(arrived, 'attempts'))) {
      const folder = join(this.dir, 'attempts', name);
      if (!existsSync(folder)) rename(join(arrived, 'attempts', name), folder);
    }
  }
}

export function secretsFor({ secrets, mark }: WorktreeOrder): Secrets {
  return new Secrets({ secrets, stages: [] }, mark, process.env);
}

async function nextSecond(files: Checkpoints, from: string, to: string): Promise<void> {
  const changes = await files.changes(from, to);
  const ms = msToNextSecond(
    changes.map(({ path }) => files.stat(path).changedAt),
    Date.now(),
  );
  if (ms > 0) await sleep(ms);
}
