// The runs of one store. Each is listed once, and only those that someone has asked about are read.
import { isDeepStrictEqual } from 'node:util';
import { type CatalogEntry, catalogEntry, runFolder, runIds } from '../../runtime/reading/runs';
import { repositoryAt, type Store } from '../../runtime/store/find-store';
import { isView, runsFolder } from '../../runtime/store/layout';
import { FolderWatch } from '../disk-watch';
import { type RunOrDamage, RunWatch } from './run-watch';

const SETTLE_MS = 30;
/** The polling interval on a system that has run out of file watches. */
const POLL_MS = 1000;

export class StoreWatch {
  private readonly entries = new Map<string, CatalogEntry>();
  private readonly followed = new Map<string, RunWatch>();
  /** The ids whose folders have come or gone, since a run may be removed and its id used again. */
  private readonly touched = new Set<string>();
  private readonly folder = new FolderWatch((name) => this.listSoon(name));
  /** By folder. */
  private readonly gitFolders = new Map<string, FolderWatch>();
  /** The runs that are read as a remote has them, each with a watch on this store's own copy. */
  private readonly views = new Map<string, RunWatch>();
  private settling: NodeJS.Timeout | undefined;

  /** `changed` is given the file of the pipeline whose run has changed. */
  constructor(
    readonly store: Store,
    private readonly changed: (pipeline: string) => void,
  ) {
    this.list();
  }

  /** Newest first. */
  runsOf(pipeline: string): CatalogEntry[] {
    return [...this.entries.values()]
      .filter((entry) => entry.pipeline === pipeline)
      .sort((a, b) => b.started - a.started);
  }

  /** Reads a run, and watches it from now on. */
  read({ id, dir, pipeline = '', workspace, inWorktree }: CatalogEntry): RunOrDamage {
    if (inWorktree && workspace && !this.followed.has(id)) this.watchBranches(workspace);
    const changed = (): void => {
      // A command in another worktree makes a view over for that worktree's pipeline.
      if (isView(dir)) this.listSoon(id);
      this.changed(pipeline);
    };
    const watch = this.followed.get(id) ?? new RunWatch(dir, changed);
    this.followed.set(id, watch);
    return watch.seen;
  }

  isFollowed({ id }: CatalogEntry): boolean {
    return this.followed.has(id);
  }

  /** Shows these runs from their views, each until this store's own copy moves on. */
  showViews(ids: string[]): void {
    for (const id of [...this.views.keys()]) this.dropView(id);
    for (const id of ids) {
      const own = new RunWatch(runFolder(this.store, id), () => this.dropView(id));
      this.views.set(id, own);
      this.touched.add(id);
      if (own.seen.kind === 'run' && own.seen.run.summary.status === 'running') this.dropView(id);
    }
    for (const pipeline of this.list()) this.changed(pipeline);
  }

  private dropView(id: string): void {
    this.views.get(id)?.close();
    this.views.delete(id);
    this.listSoon(id);
  }

  /** Reads the runs that have a branch again, since no journal tells of a merge. */
  branchesMoved(): void {
    for (const [id, watch] of this.followed) if (this.entries.get(id)?.inWorktree) watch.readSoon();
  }

  /** A merge, a switch and the deletion of a branch each lock HEAD or packed-refs, which need no deep watch. */
  private watchBranches(workspace: string): void {
    const { gitDir, commonDir } = repositoryAt(workspace) ?? {};
    for (const folder of [gitDir, commonDir]) {
      if (!folder || this.gitFolders.has(folder)) continue;
      const watch = new FolderWatch(
        (name = 'HEAD') => /^(HEAD|packed-refs)/.test(name) && this.branchesMoved(),
      );
      watch.restart(folder);
      this.gitFolders.set(folder, watch);
    }
  }

  private listSoon(name: string | undefined, delayMs = SETTLE_MS): void {
    if (name !== undefined) this.touched.add(name);
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      for (const pipeline of this.list()) this.changed(pipeline);
    }, delayMs).unref();
  }

  /** Gives the pipelines that have gained or lost a run. */
  private list(): Set<string> {
    if (!this.folder.restart(runsFolder(this.store.dir))) this.listSoon(undefined, POLL_MS);
    const store = { ...this.store, views: new Set(this.views.keys()) };
    const ids = new Set([...this.idsNow(), ...store.views]);
    const changed = new Set<string>();
    for (const entry of this.entries.values()) {
      const { id, pipeline } = entry;
      if (ids.has(id) && (!this.touched.has(id) || isDeepStrictEqual(catalogEntry(store, id), entry)))
        continue;
      this.followed.get(id)?.close();
      this.followed.delete(id);
      this.entries.delete(id);
      if (pipeline) changed.add(pipeline);
    }
    this.touched.clear();
    for (const id of ids) {
      if (this.entries.has(id)) continue;
      const entry = catalogEntry(store, id);
      this.entries.set(id, entry);
      if (entry.pipeline) changed.add(entry.pipeline);
    }
    return changed;
  }

  private idsNow(): string[] {
    try {
      return runIds(this.store);
    } catch {
      // A store that cannot be listed has no run to show. Starting one names the cause.
      return [];
    }
  }
}
