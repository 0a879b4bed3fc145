// The server's only access to runs. Finding a store starts git, so workspace trust is checked here.
import { dirname, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isNewer, messageOf } from '../../runtime/errors';
import type { LoadedRun } from '../../runtime/reading/detail';
import { type CatalogEntry, catalogEntry, pipelinePath, runIds } from '../../runtime/reading/runs';
import { locateStore, type Store, storeOfPipeline } from '../../runtime/store/find-store';
import { runsFolder } from '../../runtime/store/layout';
import { FolderWatch } from '../disk-watch';
import type { Pipeline } from '../pipeline';
import type { RunTarget } from '../protocol';
import { type RunOrDamage, RunWatch } from './run-watch';

/** `hidden` is for a workspace that is not trusted, or a document that is no file. */
export type Latest = RunOrDamage | { kind: 'none' } | { kind: 'hidden' };

export type Listed = RunOrDamage & { id: string; dir: string };

interface PipelineStore {
  /** The pipeline's path as runs know it, and the `root` that its store was found by. */
  path: string;
  root: string;
  watch: StoreWatch;
}

/** How many of a pipeline's newest runs are searched for one that is running or waiting. */
const RECENT = 5;

export class Runs {
  trusted = false;
  private readonly stores = new Map<string, StoreWatch>();
  private readonly byPipeline = new Map<string, PipelineStore>();

  /** `changed` is given the files of the pipelines whose runs have changed. */
  constructor(private readonly changed: (files: string[]) => void) {}

  latest(pipeline: Pipeline): Latest {
    if (!this.mayRead(pipeline)) return { kind: 'hidden' };
    try {
      return this.newest(pipeline, 1).runs[0] ?? { kind: 'none' };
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
    const { path, watch } = this.storeOf(pipeline);
    const entries = watch.runsOf(path);
    const runs = entries
      .slice(0, limit)
      .map((entry) => ({ ...watch.read(entry), id: entry.id, dir: entry.dir }));
    return { runs, total: entries.length };
  }

  /** The latest run, and the others that are known to be running or waiting. */
  current(pipeline: Pipeline): LoadedRun[] {
    if (['hidden', 'none'].includes(this.latest(pipeline).kind) || !this.byPipeline.has(pipeline.file))
      return [];
    const { path, watch } = this.storeOf(pipeline);
    return watch.runsOf(path).flatMap((entry, age) => {
      const seen = age < RECENT || watch.isFollowed(entry) ? watch.read(entry) : undefined;
      if (seen?.kind !== 'run') return [];
      return age === 0 || ['running', 'waiting'].includes(seen.run.summary.status) ? [seen.run] : [];
    });
  }

  find(pipeline: Pipeline, dir: string): LoadedRun | undefined {
    if (!this.mayRead(pipeline)) return undefined;
    const { path, watch } = this.storeOf(pipeline);
    const entry = watch.runsOf(path).find((each) => each.dir === dir);
    const seen = entry && watch.read(entry);
    return seen?.kind === 'run' ? seen.run : undefined;
  }

  /** A folder from which the command line finds the run: its workspace, or else its pipeline's folder. */
  folderOf({ run: { workspace, pipeline, dir } }: RunTarget): string {
    return this.trusted && dir.startsWith(locateStore(workspace).dir + sep) ? workspace : dirname(pipeline);
  }

  /** Forgets where a pipeline's store is, so that it is looked up again: a `git init` moves it. */
  relocate({ file, plan }: Pipeline): void {
    if (plan && this.byPipeline.delete(file)) this.changed([file]);
  }

  private mayRead({ uri }: Pipeline): boolean {
    return this.trusted && uri.startsWith('file:');
  }

  private storeOf({ file, plan }: Pipeline): PipelineStore {
    const known = this.byPipeline.get(file);
    // A file with errors has no plan to give its `root`, so the last one known stands.
    if (known && (!plan || plan.root === known.root)) return known;
    const root = plan?.root ?? '.';
    const store = storeOfPipeline(file, root);
    const watch = this.stores.get(store.dir) ?? new StoreWatch(store, (path) => this.tell(path));
    this.stores.set(store.dir, watch);
    const home = { path: pipelinePath(file), root, watch };
    this.byPipeline.set(file, home);
    return home;
  }

  private tell(path: string): void {
    const files = [...this.byPipeline].filter(([, home]) => home.path === path).map(([file]) => file);
    if (files.length > 0) this.changed(files);
  }
}

// The runs of one store. Each is listed once, and only those that someone has asked about are read.

const SETTLE_MS = 30;
/** The polling interval on a system that has run out of file watches. */
const POLL_MS = 1000;

export class StoreWatch {
  private readonly entries = new Map<string, CatalogEntry>();
  private readonly followed = new Map<string, RunWatch>();
  /** The ids whose folders have come or gone, since a run may be removed and its id used again. */
  private readonly touched = new Set<string>();
  private readonly folder = new FolderWatch((name) => this.listSoon(name));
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
  read({ id, dir, pipeline = '' }: CatalogEntry): RunOrDamage {
    const watch = this.followed.get(id) ?? new RunWatch(dir, () => this.changed(pipeline));
    this.followed.set(id, watch);
    return watch.seen;
  }

  isFollowed({ id }: CatalogEntry): boolean {
    return this.followed.has(id);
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
    const ids = new Set(this.idsNow());
    const changed = new Set<string>();
    for (const entry of this.entries.values()) {
      const { id, pipeline } = entry;
      if (ids.has(id) && (!this.touched.has(id) || isDeepStrictEqual(catalogEntry(this.store, id), entry)))
        continue;
      this.followed.get(id)?.close();
      this.followed.delete(id);
      this.entries.delete(id);
      if (pipeline) changed.add(pipeline);
    }
    this.touched.clear();
    for (const id of ids) {
      if (this.entries.has(id)) continue;
      const entry = catalogEntry(this.store, id);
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
