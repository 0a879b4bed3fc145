// The server's only access to runs. Finding a store starts git, so workspace trust is checked here.
import { existsSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { isNewer, messageOf } from '../../runtime/errors';
import type { LoadedRun } from '../../runtime/reading/detail';
import { type PipelineCopy, pipelineCopyAt } from '../../runtime/reading/place';
import { type CatalogEntry, pipelinePath } from '../../runtime/reading/runs';
import { locateStore, type Store, storeOfPipeline } from '../../runtime/store/find-store';
import { isView, storeOfRun } from '../../runtime/store/layout';
import type { Pipeline } from '../pipeline';
import type { RunTarget } from '../protocol';
import type { RunOrDamage } from './run-watch';
import { StoreWatch } from './store-watch';

/** `hidden` is for a workspace that is not trusted, or a document that is no file. */
export type Latest = RunOrDamage | { kind: 'none' } | { kind: 'hidden' };

export type Listed = RunOrDamage & { id: string; dir: string };

interface PipelineStore {
  /** The pipeline's path as runs know it, and the `root` that its store was found by. */
  path: string;
  root: string;
  watch: StoreWatch;
  /** Set where the file lies in the worktree of one of its runs. */
  copy?: PipelineCopy;
}

interface Found {
  entry: CatalogEntry;
  watch: StoreWatch;
  /** Whether the run works on the files that the pipeline is among. */
  here: boolean;
}

/** How many of a pipeline's newest runs are searched for one that is running or waiting. */
const RECENT = 5;

export class Runs {
  trusted = false;
  private readonly stores = new Map<string, StoreWatch>();
  private readonly byPipeline = new Map<string, PipelineStore>();

  /** `changed` is given the files of the pipelines whose runs have changed. */
  constructor(private readonly changed: (files: string[]) => void) {}

  /** The latest run on the files that the pipeline is among. */
  latest(pipeline: Pipeline): Latest {
    if (!this.mayRead(pipeline)) return { kind: 'hidden' };
    try {
      const found = this.runsOf(pipeline).find(({ here }) => here);
      return found ? read(found) : { kind: 'none' };
    } catch (error) {
      return { kind: 'damaged', reason: messageOf(error), newer: isNewer(error) };
    }
  }

  /** The latest run, if it can be read. */
  reading(pipeline: Pipeline): LoadedRun | undefined {
    const latest = this.latest(pipeline);
    return latest.kind === 'run' ? latest.run : undefined;
  }

  newest(pipeline: Pipeline, limit: number): { runs: Listed[]; total: number } {
    if (!this.mayRead(pipeline)) return { runs: [], total: 0 };
    const all = this.runsOf(pipeline);
    return { runs: all.slice(0, limit).map(read), total: all.length };
  }

  /** The newest run, the latest on these files, and the others that are known to be running or waiting. */
  current(pipeline: Pipeline): LoadedRun[] {
    if (this.latest(pipeline).kind === 'hidden' || !this.byPipeline.has(pipeline.file)) return [];
    const all = this.runsOf(pipeline);
    const latest = all.find(({ here }) => here);
    return all.flatMap((found, age) => {
      const always = age === 0 || found === latest;
      const seen = always || age < RECENT || found.watch.isFollowed(found.entry) ? read(found) : undefined;
      return seen?.kind === 'run' && (always || isActive(seen.run)) ? [seen.run] : [];
    });
  }

  /** The run on other files that most needs a look: an active one, the newest of all, or a recent one to merge. */
  elsewhere(pipeline: Pipeline): LoadedRun | undefined {
    const current = this.current(pipeline);
    if (current.length === 0) return undefined;
    const all = this.runsOf(pipeline);
    const others = all.slice(0, RECENT).flatMap((found) => {
      const seen = found.here ? undefined : read(found);
      return seen?.kind === 'run' ? [seen.run] : [];
    });
    const latest = this.reading(pipeline);
    return (
      current.find((run) => run !== latest && run.summary.place && isActive(run)) ??
      others.find(({ summary }) => summary.dir === all[0]?.entry.dir) ??
      others.find(({ summary }) => summary.status === 'passed' && summary.place?.merge?.state === 'unmerged')
    );
  }

  /** The file that a pipeline is a copy of, if it lies in the worktree of one of its runs. */
  originalOf({ file }: Pipeline): string | undefined {
    return this.byPipeline.get(file)?.copy?.original;
  }

  find(pipeline: Pipeline, dir: string): LoadedRun | undefined {
    if (!this.mayRead(pipeline)) return undefined;
    const found = this.runsOf(pipeline).find(({ entry }) => entry.dir === dir);
    const seen = found && read(found);
    return seen?.kind === 'run' ? seen.run : undefined;
  }

  /** One of these pipelines for each store, but none that is a copy in a run's worktree. */
  onePerStore(pipelines: Pipeline[]): Pipeline[] {
    const own = pipelines.filter((pipeline) => this.mayRead(pipeline) && !this.storeOf(pipeline).copy);
    return [...new Map(own.map((pipeline) => [this.storeOf(pipeline).watch, pipeline])).values()];
  }

  /** Lists these views of a remote's runs in place of any earlier ones, and gives those that none of the pipelines has. */
  showViews(dirs: string[], pipelines: Pipeline[]): string[] {
    for (const [store, watch] of this.stores)
      watch.showViews(dirs.filter((dir) => storeOfRun(dir) === store).map((dir) => basename(dir)));
    const found = pipelines.filter((each) => this.mayRead(each)).flatMap((each) => this.runsOf(each));
    const ids = new Set(found.map(({ entry }) => entry.id));
    return dirs.filter((dir) => !ids.has(basename(dir)));
  }

  branchesMoved(): void {
    for (const watch of this.stores.values()) watch.branchesMoved();
  }

  /** A folder from which the command line finds the run: its workspace, or else its pipeline's folder. */
  folderOf({ run: { workspace, pipeline, dir } }: RunTarget): string {
    const leadsThere =
      this.trusted && existsSync(workspace) && dir.startsWith(locateStore(workspace).dir + sep);
    return leadsThere ? workspace : dirname(pipeline);
  }

  /** Forgets where a pipeline's store is, so that it is looked up again: a `git init` moves it. */
  relocate({ file, plan }: Pipeline): void {
    if (plan && this.byPipeline.delete(file)) this.changed([file]);
  }

  private mayRead({ uri }: Pipeline): boolean {
    return this.trusted && uri.startsWith('file:');
  }

  /** Newest first. */
  private runsOf(pipeline: Pipeline): Found[] {
    const { path, watch, copy } = this.storeOf(pipeline);
    const own = watch
      .runsOf(path)
      .map((entry) => ({ entry, watch, here: !entry.inWorktree && !isView(entry.dir) }));
    if (!copy) return own;
    const home = this.watchOf({ dir: copy.store, home: null });
    const entry = home.runsOf(copy.original).find(({ dir }) => dir === copy.run);
    return entry ? [...own, { entry, watch: home, here: true }] : own;
  }

  private watchOf(store: Store): StoreWatch {
    const watch = this.stores.get(store.dir) ?? new StoreWatch(store, (path) => this.tell(path));
    this.stores.set(store.dir, watch);
    return watch;
  }

  private storeOf({ file, plan }: Pipeline): PipelineStore {
    const known = this.byPipeline.get(file);
    // A file with errors has no plan to give its `root`, so the last one known stands.
    if (known && (!plan || plan.root === known.root)) return known;
    const root = plan?.root ?? '.';
    const path = pipelinePath(file);
    const home = { path, root, watch: this.watchOf(storeOfPipeline(file, root)), copy: pipelineCopyAt(path) };
    this.byPipeline.set(file, home);
    return home;
  }

  private tell(path: string): void {
    const files = [...this.byPipeline]
      .filter(([, home]) => home.path === path || home.copy?.original === path)
      .map(([file]) => file);
    if (files.length > 0) this.changed(files);
  }
}

function read({ entry, watch }: Found): Listed {
  return { ...watch.read(entry), id: entry.id, dir: entry.dir };
}

function isActive({ summary: { status } }: LoadedRun): boolean {
  return status === 'running' || status === 'waiting';
}
