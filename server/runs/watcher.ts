// Follows one pipeline's latest run, whoever started it.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { RunFollower } from '../../runtime/reading/follower';
import { latestRunOf } from '../../runtime/reading/runs';
import type { Store } from '../../runtime/store/locate';
import type { RunSummary } from '../../runtime/summary';
import { FolderWatch } from './folder-watch';

export type Latest =
  | { kind: 'run'; run: RunSummary }
  | { kind: 'none' }
  | { kind: 'unreadable'; reason: string }
  /** The workspace is not trusted, or the document is no file. */
  | { kind: 'hidden' };

/** A burst of records is read once. */
const SETTLE_MS = 30;
/** A killed owner writes nothing, so only a look at its lock tells. */
const POLL_MS = 500;

export class RunWatcher {
  latest: Latest = { kind: 'none' };
  private followed: { dir: string; follower: RunFollower } | undefined;
  private mustList = true;
  private settling: NodeJS.Timeout | undefined;
  private polling: NodeJS.Timeout | undefined;
  private readonly journal = new FolderWatch(() => this.readSoon());
  private readonly runs = new FolderWatch(() => {
    this.mustList = true;
    this.readSoon();
  });

  constructor(
    readonly store: Store,
    private readonly file: string,
    private readonly changed: () => void,
  ) {
    this.read();
  }

  close(): void {
    clearTimeout(this.settling);
    clearTimeout(this.polling);
    this.journal.close();
    this.runs.close();
  }

  private readSoon(): void {
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      const before = this.latest;
      this.read();
      if (!isDeepStrictEqual(before, this.latest)) this.changed();
    }, SETTLE_MS);
  }

  private read(): void {
    let watched = true;
    try {
      if (this.mustList) {
        watched = this.runs.aim(join(this.store.dir, 'runs'));
        this.follow(latestRunOf(this.store, this.file));
        this.mustList = !watched;
      }
      if (this.followed && !this.journal.aim(this.followed.dir)) watched = false;
      this.latest = this.followed ? { kind: 'run', run: this.followed.follower.read() } : { kind: 'none' };
    } catch (error) {
      this.latest = unreadable(error);
      // A mended journal is not the old one with more at its end, so it is read from the start.
      this.followed = undefined;
      this.mustList = true;
    }
    clearTimeout(this.polling);
    if (!watched || (this.latest.kind === 'run' && this.latest.run.status === 'running'))
      this.polling = setTimeout(() => this.readSoon(), POLL_MS);
  }

  private follow(dir: string | undefined): void {
    // A new follower even for the same folder: a run may be deleted and its id used again.
    this.followed = dir === undefined ? undefined : { dir, follower: new RunFollower(dir) };
    if (dir === undefined) this.journal.close();
  }
}

export function unreadable(error: unknown): Latest {
  return { kind: 'unreadable', reason: error instanceof Error ? error.message : String(error) };
}
