// What a worker keeps between attempts, and between its own starts: a store of objects, and worktrees to use again.

import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ObjectStore } from '../../git/plumbing/object-store';
import { Remote } from '../../git/remote/remote';
import { worktreesFolder } from '../../git/worktrees/worktrees';
import { endBackgroundWork } from '../../runner/processes/descent';
import { endSurvivors } from '../../runner/processes/survivors';
import { openParcel, type Waiting } from '../../runner/temporal/parcels';
import type { Parcel } from '../../runner/temporal/protocol';
import { runsFolder } from '../../store/layout';
import { type Lock, takeLock } from '../../store/lock';
import { removeFolder } from '../../system/remove-folder';

/** Enough for several runs at once. */
const REMEMBERED_COMMITS = 32;

export class Home {
  private readonly busy = new Set<string>();
  /** The latest commits that were fetched, whose content need not come again. */
  private fetched: string[];

  private constructor(
    readonly dir: string,
    readonly lock: Lock,
    readonly remote: Remote,
  ) {
    const file = join(dir, 'fetched');
    this.fetched = existsSync(file) ? (readFileSync(file, 'utf8').match(/^[0-9a-f]{40}$/gm) ?? []) : [];
  }

  /** Takes the first home of this machine that no worker has. */
  static async open(remote: string): Promise<Home> {
    const all = join(dirname(worktreesFolder()), 'workers');
    for (let number = 1; ; number++) {
      mkdirSync(join(all, String(number), 'locks'), { recursive: true, mode: 0o700 });
      const dir = realpathSync.native(join(all, String(number)));
      const lock = await takeLock(join(dir, 'lock'), 0);
      if (!lock) continue;
      mkdirSync(runsFolder(dir), { recursive: true });
      for (const name of readdirSync(runsFolder(dir))) await removeSession(join(runsFolder(dir), name));
      for (const name of readdirSync(dir).filter((each) => each.startsWith('files.git-')))
        removeFolder(join(dir, name));
      removeFolder(join(dir, 'locks'));
      mkdirSync(join(dir, 'locks'));
      const objects = await ObjectStore.open(dir, dir, [lock.fd]);
      return new Home(dir, lock, await Remote.open(remote, process.cwd(), objects));
    }
  }

  get objects(): ObjectStore {
    return this.remote.objects;
  }

  async open<T>(parcel: Parcel, waiting: Waiting): Promise<T> {
    const value = await openParcel<T>(this.remote, parcel, this.fetched, waiting);
    this.fetched = [parcel.commit, ...this.fetched].slice(0, REMEMBERED_COMMITS);
    writeFileSync(join(this.dir, 'fetched'), `${this.fetched.join('\n')}\n`);
    return value;
  }

  /** The folder may hold anything that earlier work left. */
  takeWorktree(): { path: string; release(): void } {
    for (let number = 1; ; number++) {
      const path = join(this.dir, 'worktrees', String(number));
      if (this.busy.has(path)) continue;
      this.busy.add(path);
      return { path, release: () => this.busy.delete(path) };
    }
  }
}

/** Ends all that a session's commands have left running, and removes its folder. */
export async function removeSession(dir: string): Promise<void> {
  await endSurvivors(dir);
  await endBackgroundWork(dir);
  removeFolder(dir);
}
