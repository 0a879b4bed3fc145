// Keeps a run's remote up to date while a process owns the run. Stages never wait for it, and effects always do.

import { openRequests, type State } from '../../core/state';
import type { PawlError } from '../../errors';
import type { Patience } from '../../git/remote/network-git';
import { isOutOfReach, isRemoteFailure, type Remote } from '../../git/remote/remote';
import { queuedStages } from '../../runner/temporal/settings';
import { lackOfSecretFiles, readLeftOut } from '../../store/left-out';
import { decisionRefs, workRefs } from '../../store/shared/format';
import { readRemoteNote, writeRemoteNote } from '../../store/shared/note';
import { TaskQueue } from '../../system/queue';
import { sleep } from '../../system/timers';
import { SharedClaims } from './claims';
import { findConflict, type SentDecision, takeDecisions, withdraw } from './decisions';
import { Pusher } from './pusher';
import { removeWorkRefs } from './remove-work-refs';
import { SecretFiles } from './secret-files';

/** Between pushes that nothing waits for, so that many short stages share one. */
const GAP_MS = 1000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;
const POLL_MS = 3000;
/** A CI job that is told to stop is killed some seconds later. */
const HALTED_SILENCE_MS = 5000;

type Notify = (level: 'info' | 'warning', message: string) => void;

export class Share {
  /** Hears of a lost swap, or of a fault on this machine, that no caller was waiting for. */
  onFailure: (error: unknown) => void = () => {};
  /** Whether the remote has been told, or is to be told, that the run is running here. */
  started = false;
  /** The stages for which `beforeEffect` is done, so that their start may be recorded. */
  readonly readyStages = new Set<string>();
  readonly secretFiles: SecretFiles;
  private failure: { error: unknown } | undefined;
  private problem: string | undefined;
  /** Whether anything was asked for since the latest push began, and whether a task is seeing to that. */
  private isBehind = false;
  private isCatchingUp = false;
  private readonly pusher: Pusher;
  private readonly claims: SharedClaims;
  private readonly pushes = new TaskQueue();
  private readonly closing = new AbortController();
  private readonly background = new Set<Promise<void>>();
  private readonly said = new Set<string>();

  constructor(
    readonly remote: Remote,
    private readonly state: State,
    private readonly notify: Notify,
  ) {
    this.secretFiles = new SecretFiles(remote, state);
    this.pusher = new Pusher(remote, state.dir, (message) => this.warnOnce(message), this.secretFiles);
    this.claims = new SharedClaims(remote, state);
  }

  /** Takes the run in the remote. Only one that is out of reach lets the run start without that. */
  async start(signal?: AbortSignal): Promise<void> {
    if (this.started) return;
    this.secretFiles.noteRunning();
    const lack = lackOfSecretFiles(readLeftOut(this.state.dir));
    if (lack) this.warnOnce(lack);
    try {
      // A remote that has just failed to answer is not waited for twice.
      if (!this.problem) await this.push({ signal });
    } catch (error) {
      if (isOutOfReach(error)) this.noteProblem(error);
      else if (!signal?.aborted) throw error;
    }
    this.started = true;
    if (this.problem) this.pushSoon();
  }

  /** Has what is on disk pushed, without waiting for that. */
  pushSoon(): void {
    this.isBehind = true;
    if (this.isCatchingUp) return;
    this.isCatchingUp = true;
    this.inBackground(async (signal) => {
      while (this.isBehind && !signal.aborted) {
        await sleep(GAP_MS, signal);
        await this.untilDone(signal, async (patience) => this.isBehind && this.push(patience));
      }
      this.isCatchingUp = false;
    });
  }

  /** Waits until the remote has all that is on disk, however long that takes. False if `signal` came first. */
  pushed(signal: AbortSignal): Promise<boolean> {
    return this.untilDone(signal, (patience) => this.push(patience));
  }

  /**
   * Call it before an effect's start is recorded. The long wait for a remote is then here, where a cancel or a kill
   * leaves nothing in doubt. `once` names the effect, if it may happen only once.
   */
  async beforeEffect(once: string | null, signal: AbortSignal): Promise<boolean> {
    if (!(await this.pushed(signal))) return false;
    return this.untilDone(signal, async (patience) => {
      const conflict = await findConflict(this.remote, this.state, patience);
      if (conflict) throw conflict;
      if (once !== null) await this.claims.learn(once, patience);
    });
  }

  /** Call it once the effect's start is on disk. The effect may go ahead only if this gives true. */
  async claimEffect(once: string | null, signal: AbortSignal): Promise<boolean> {
    if (!(await this.pushed(signal))) return false;
    return once === null || this.untilDone(signal, (patience) => this.claims.add(once, patience));
  }

  /** Looks for decisions from other clones whenever the run waits for one, until the returned function is called. */
  watchDecisions(take: (decision: SentDecision) => Promise<unknown>): () => Promise<void> {
    const stop = new AbortController();
    const { remote, state } = this;
    const look = async (patience: Patience): Promise<void> => {
      if (openRequests(state).length === 0) return;
      const refs = await remote.fetch([`${decisionRefs(state.id)}*`], [], patience);
      const refused = await takeDecisions(remote, state, refs, take);
      for (const { conflict } of refused) if (conflict) throw conflict;
      for (const { why } of refused) this.warnOnce(why);
      await withdraw(remote, refused, patience);
    };
    const watching = this.inBackground(async () => {
      do await sleep(POLL_MS, stop.signal);
      while (await this.untilDone(stop.signal, look));
    });
    return () => {
      stop.abort();
      return watching;
    };
  }

  /** Tries once to tell the remote that the run has no owner, unless `push` is false. Throws a lost swap. */
  async close({ push, signal }: { push: boolean; signal?: AbortSignal }): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.background, this.pushes.idle()]);
    if (push && this.failure) throw this.failure.error;
    const { id, halt, rest, plan } = this.state;
    const hurried = halt === 'cancel' || this.problem !== undefined;
    // A cancel may be what led here, so only a later one gives up the push.
    const patience = {
      signal: signal?.aborted ? undefined : signal,
      ...(hurried && { silenceMs: HALTED_SILENCE_MS }),
    };
    const causeOf = (error: unknown): string => {
      if (!isRemoteFailure(error) && !patience.signal?.aborted) throw error;
      return isRemoteFailure(error) ? error.message : 'The push was cancelled.';
    };
    try {
      if (push) await this.pusher.push(false, patience);
    } catch (error) {
      const why = causeOf(error);
      this.writeProblem(why);
      this.notify('warning', `${why} It lacks the latest of run ${id}, which the next resume here pushes.`);
      return;
    }
    // A run that has passed comes to no later rest, at which what its workers left would go.
    if (rest?.status !== 'passed' || queuedStages(plan.stages).length === 0) return;
    await removeWorkRefs(this.remote, id, () => true, patience.signal).catch((error) =>
      this.notify(
        'warning',
        `${causeOf(error)} It may still have ${workRefs(id)}, which the next resume here removes.`,
      ),
    );
  }

  noteProblem({ message }: PawlError): void {
    if (!this.problem) this.notify('warning', `${message} Work goes on, and effects wait.`);
    if (this.problem !== message) this.writeProblem(message);
    this.problem = message;
  }

  private writeProblem(problem: string): void {
    writeRemoteNote(this.state.dir, { push: null, ...readRemoteNote(this.state.dir), problem });
  }

  private push({ signal }: Patience): Promise<void> {
    const pushing = this.pushes.run(async () => {
      if (this.failure) throw this.failure.error;
      if (signal?.aborted) return;
      this.isBehind = false;
      try {
        // One caller's cancel does not cut short a push, which the next caller would only have to settle.
        await this.pusher.push(true, { signal: this.closing.signal });
        if (this.problem) this.notify('info', `The remote ${this.remote.name} answers again.`);
        this.problem = undefined;
      } catch (error) {
        if (!isRemoteFailure(error) && !this.closing.signal.aborted) this.failure = { error };
        this.isBehind = true;
        throw error;
      }
    });
    return unlessAborted(pushing, signal);
  }

  private async untilDone(
    signal: AbortSignal,
    step: (patience: Patience) => Promise<unknown>,
  ): Promise<boolean> {
    for (let waitMs = FIRST_RETRY_MS; !signal.aborted; waitMs = Math.min(waitMs * 2, LONGEST_RETRY_MS)) {
      try {
        await step({ signal });
        return !signal.aborted;
      } catch (error) {
        if (signal.aborted) break;
        if (!isRemoteFailure(error)) throw error;
        this.noteProblem(error);
        // Only a push that succeeds clears the problem.
        this.pushSoon();
        await sleep(waitMs, signal);
      }
    }
    return false;
  }

  private inBackground(task: (closing: AbortSignal) => Promise<void>): Promise<void> {
    const done: Promise<void> = task(this.closing.signal)
      .catch((error: unknown) => {
        this.failure ??= { error };
        this.onFailure(error);
      })
      .finally(() => this.background.delete(done));
    this.background.add(done);
    return done;
  }

  private warnOnce(message: string): void {
    if (this.said.size < this.said.add(message).size) this.notify('warning', message);
  }
}

function unlessAborted(work: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
    if (signal?.aborted) abort();
  });
}
