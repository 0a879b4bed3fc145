// The server's only access to runs. Finding a store starts git, so workspace trust is checked here.

import { dirname, sep } from 'node:path';
import { isNewer, messageOf } from '../../runtime/errors';
import type { LoadedRun } from '../../runtime/reading/detail';
import { pipelinePath } from '../../runtime/reading/runs';
import { locateStore, storeOfPipeline } from '../../runtime/store/find-store';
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
