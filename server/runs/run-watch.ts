// Follows one run, whoever drives it.
import { isNewer, messageOf } from '../../runtime/errors';
import { follow, type LoadedRun } from '../../runtime/reading/detail';
import { FolderWatch } from '../disk-watch';

export type RunOrDamage =
  { kind: 'run'; run: LoadedRun } | { kind: 'damaged'; reason: string; newer: boolean };

/** The delay before reading, so that a burst of records is read once. */
const SETTLE_MS = 30;
/** A running run is also polled: an owner killed with its watchdog writes nothing, and only its lock shows it. */
const POLL_MS = 500;

export class RunWatch {
  seen: RunOrDamage;
  private readonly next: () => LoadedRun;
  private readonly folder = new FolderWatch(() => this.readSoon());
  private settling: NodeJS.Timeout | undefined;
  private polling: NodeJS.Timeout | undefined;

  constructor(
    private readonly dir: string,
    private readonly changed: () => void,
  ) {
    this.next = follow(dir);
    this.seen = this.read();
  }

  close(): void {
    clearTimeout(this.settling);
    clearTimeout(this.polling);
    this.folder.close();
  }

  readSoon(): void {
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      const before = stampOf(this.seen);
      this.seen = this.read();
      if (stampOf(this.seen) !== before) this.changed();
    }, SETTLE_MS);
  }

  private read(): RunOrDamage {
    const watched = this.folder.restart(this.dir);
    let seen: RunOrDamage;
    try {
      seen = { kind: 'run', run: this.next() };
    } catch (error) {
      seen = { kind: 'damaged', reason: messageOf(error), newer: isNewer(error) };
    }
    clearTimeout(this.polling);
    if (!watched || (seen.kind === 'run' && seen.run.summary.status === 'running'))
      this.polling = setTimeout(() => this.readSoon(), POLL_MS).unref();
    return seen;
  }
}

function stampOf(seen: RunOrDamage): string {
  return seen.kind === 'run' ? seen.run.stamp : seen.reason;
}
