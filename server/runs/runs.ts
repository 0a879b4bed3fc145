// The server's only way to runs. Finding a store starts git, so here is where trust is checked.
import { dirname, sep } from 'node:path';
import { listRuns, pipelinePath } from '../../runtime/reading/runs';
import { locateStore, type Store, storeOfPipeline } from '../../runtime/store/locate';
import type { RunSummary } from '../../runtime/summary';
import type { Pipeline } from '../pipeline';
import type { RunTarget } from '../protocol';
import { type Latest, RunWatcher, unreadable } from './watcher';

export class Runs {
  trusted = false;
  private readonly watchers = new Map<string, RunWatcher>();

  constructor(private readonly changed: () => void) {}

  grantTrust(): void {
    this.trusted = true;
    this.changed();
  }

  /** The latest run of an open document, which is watched from now on. */
  latest(pipeline: Pipeline): Latest {
    if (!this.reachable(pipeline)) return { kind: 'hidden' };
    try {
      return (this.watchers.get(pipeline.uri) ?? this.watch(pipeline, this.storeOf(pipeline))).latest;
    } catch (error) {
      return unreadable(error);
    }
  }

  /** The pipeline's sound runs, newest first. */
  all(pipeline: Pipeline): RunSummary[] {
    if (!this.reachable(pipeline)) return [];
    const file = pipelinePath(pipeline.file);
    return listRuns(this.storeOf(pipeline)).filter(
      (run): run is RunSummary => run.status !== 'damaged' && run.pipeline === file,
    );
  }

  /** The workspace, unless `root` puts that out of the store's reach. */
  folderOf({ run: { workspace, pipeline, dir } }: RunTarget): string {
    return this.trusted && dir.startsWith(locateStore(workspace).dir + sep) ? workspace : dirname(pipeline);
  }

  /** Has the store found again when lenses are next asked for: a saved `root` or a `git init` moves it. */
  relocate({ uri, plan }: Pipeline): void {
    if (!plan || !this.watchers.has(uri)) return;
    this.forget(uri);
    this.changed();
  }

  forget(uri: string): void {
    this.watchers.get(uri)?.close();
    this.watchers.delete(uri);
  }

  private reachable({ uri }: Pipeline): boolean {
    return this.trusted && uri.startsWith('file:');
  }

  private storeOf({ uri, file, plan }: Pipeline): Store {
    // A file with errors has no plan to give its `root`, so the last one known stands.
    const known = plan ? undefined : this.watchers.get(uri)?.store;
    return known ?? storeOfPipeline(file, plan?.root ?? '.');
  }

  private watch({ uri, file }: Pipeline, store: Store): RunWatcher {
    const watcher = new RunWatcher(store, file, this.changed);
    this.watchers.set(uri, watcher);
    return watcher;
  }
}
