// The owner's side of refs/pawl/work/RUN/. `files` is a line of commits with every tree that an act has needed, so
// that a worker fetches only what is new. Each message has a ref of its own, on top of that line. A worker's
// messages go on the ref of its session's first one.

import { randomBytes } from 'node:crypto';
import { makeCommit } from '../../git/remote/make-commit';
import type { Remote } from '../../git/remote/remote';
import { openParcel, packParcel, type Waiting, waitingOut } from '../../runner/temporal/parcels';
import type { Parcel } from '../../runner/temporal/protocol';
import { workRefs } from '../../store/shared/format';
import { TaskQueue } from '../../system/queue';

export class WorkRefs {
  private readonly prefix: string;
  private readonly queue = new TaskQueue();
  private readonly shared = new Set<string>();
  /** Undefined until the remote has been asked. */
  private tip: string | null | undefined;
  private told: string | undefined;

  constructor(
    readonly remote: Remote,
    run: string,
    private readonly warn: (message: string) => void,
  ) {
    this.prefix = workRefs(run);
  }

  /** Puts the trees where every later message brings them along. */
  async share(trees: string[], signal: AbortSignal): Promise<void> {
    for (const tree of trees)
      if (!this.shared.has(tree)) await this.queue.run(() => this.append(tree, signal));
  }

  async send(
    session: string,
    message: unknown,
    folders: string | null,
    signal: AbortSignal,
  ): Promise<Parcel> {
    const ref = `${this.prefix}${session}/${randomBytes(6).toString('hex')}`;
    const commit = await packParcel(this.remote, this.tip ?? null, message, { folders });
    await waitingOut(() => this.remote.push(ref, commit, null, { signal }), this.waiting(signal));
    return { ref, commit };
  }

  open<T>(parcel: Parcel, have: string[], signal: AbortSignal): Promise<T> {
    return openParcel(this.remote, parcel, [...have, ...(this.tip ? [this.tip] : [])], this.waiting(signal));
  }

  private async append(tree: string, signal: AbortSignal): Promise<void> {
    const { remote } = this;
    const ref = `${this.prefix}files`;
    const waiting = this.waiting(signal);
    while (!this.shared.has(tree)) {
      if (this.tip === undefined)
        this.tip = (await waitingOut(() => remote.fetch([ref], [], { signal }), waiting)).get(ref) ?? null;
      const parent = this.tip;
      const commit = await makeCommit(remote.objects, parent, [{ path: 'files', tree }]);
      const outcome = await waitingOut(() => remote.push(ref, commit, parent, { signal }), waiting);
      // A push that was given up, or a dead owner's, may have arrived.
      if (outcome === 'lost') {
        const found = await waitingOut(
          () => remote.fetch([ref], parent ? [parent] : [], { signal }),
          waiting,
        );
        this.tip = found.get(ref) ?? null;
        if (this.tip === null) this.shared.clear();
      } else {
        this.tip = commit;
        this.shared.add(tree);
      }
    }
  }

  private waiting(signal: AbortSignal): Waiting {
    const onWait = (cause: string | undefined): void => {
      if (cause && !this.told) this.warn(`Stages on workers wait for the remote. ${cause}`);
      this.told = cause;
    };
    return { signal, onWait };
  }
}
