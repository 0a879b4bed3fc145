// A worktree's trees as its worker has them: without newly ignored files, which the owner puts back in what returns.

import { listSome } from '../../../compiler/reporting/wording';
import type { Coverage } from '../../core/event-fields';
import { startOf } from '../../core/state';
import { problem } from '../../errors';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { excludePaths } from '../../git/coverage/covered-files';
import { withoutPaths } from '../../git/coverage/leave-out';
import { ignoredSinceStart } from '../../store/portable-checkpoints';
import { TaskQueue } from '../../system/queue';
import type { Recorder } from '../recorder';
import type { WorkRefs } from './work-refs';

export class SentTrees {
  private readonly onWorker = new Map<string, string>();
  private readonly arrivals = new TaskQueue();
  private found: Promise<string[]> | undefined;

  /**
   * `from` has the worktree's first files. `recorded` is what an earlier owner withheld from its worker. That cannot
   * be worked out again, since it depends on which files the user's repository tracked then.
   */
  constructor(
    private readonly pool: { recorder: Recorder; refs: WorkRefs; store: Checkpoints },
    private readonly from: string,
    private readonly recorded?: string[],
  ) {}

  /** For files that work or a check is to find. A pass without one of them would prove nothing, so a secret fails the act. */
  async toWorkIn(tree: string, signal: AbortSignal): Promise<string> {
    const known = this.onWorker.get(tree);
    if (known) return known;
    const sent = await this.without(tree, await this.withheld());
    const files = this.pool.recorder.share?.secretFiles;
    const [held] = (await files?.inTrees([sent], { signal }))?.flat() ?? [];
    if (files && held) {
      const holds = `${files.nameOf(held.path)} ${held.unsure ? 'may hold' : 'holds'} the value of the secret ${held.secret}`;
      const fix = held.unsure
        ? `Resume with ${held.secret} set`
        : 'Take the value out, or have git ignore the file';
      throw problem('cannot-send', { cause: `${holds}, which may not enter the remote. ${fix}.` });
    }
    this.onWorker.set(tree, sent);
    return sent;
  }

  /** For earlier files, which are only compared with, and which nobody can mend any more. */
  async toCompareWith(tree: string, signal: AbortSignal): Promise<string> {
    const known = this.onWorker.get(tree);
    if (known) return known;
    const { recorder, refs, store } = this.pool;
    const { from } = this;
    const ignored = await ignoredSinceStart(refs.remote.objects, recorder.state, [tree, from], [from]);
    // For these, `withheld` has the say. Otherwise a comparison would show one as added or deleted.
    const first = new Set(ignored.length > 0 ? await store.paths(from) : []);
    const sent = await this.without(tree, [
      ...(await this.withheld()),
      ...ignored.filter((path) => !first.has(path)),
    ]);
    const files = recorder.share?.secretFiles;
    await files?.inTrees([sent], { signal });
    const standIn = (await files?.standIn(sent)) ?? sent;
    if (standIn === sent) this.onWorker.set(tree, sent);
    return standIn;
  }

  /** Those that every act needs. */
  async first(signal: AbortSignal): Promise<{ start: string; from: string }> {
    const from = await this.toWorkIn(this.from, signal);
    return {
      from,
      start: await this.toCompareWith(startOf(this.pool.recorder.state).tree ?? this.from, signal),
    };
  }

  /** The worker's tree, with the withheld files as `current` has them. Answers come in the order of the calls. */
  received(tree: string | null | undefined, current: string): Promise<string | undefined> {
    return this.arrivals.run(async () => {
      if (!tree) return undefined;
      const withheld = new Set(await this.withheld());
      const own =
        withheld.size > 0
          ? await this.pool.store.withPathsFrom(tree, current, (path) => withheld.has(path))
          : tree;
      this.onWorker.set(own, tree);
      return own;
    });
  }

  /** A worker's own copies of those files are ignored there, so that no restore removes them and no report sends them. */
  async coverageThere(coverage: Coverage): Promise<Coverage> {
    return excludePaths(coverage, await this.withheld());
  }

  withheld(): Promise<string[]> {
    this.found ??= this.findWithheld();
    return this.found;
  }

  private async findWithheld(): Promise<string[]> {
    const { recorder, refs } = this.pool;
    const paths =
      this.recorded ??
      (await ignoredSinceStart(refs.remote.objects, recorder.state, [this.from], [this.from]));
    if (paths.length > 0)
      recorder.noticeOnce(
        'warning',
        `Workers neither get nor change ${listSome(paths)}, which the run has come to ignore. Have "isolation.setup" make what stages need of it.`,
      );
    return paths;
  }

  private async without(tree: string, paths: string[]): Promise<string> {
    if (paths.length === 0) return tree;
    return (await withoutPaths(this.pool.refs.remote.objects, [tree], paths))[tree] ?? tree;
  }
}
