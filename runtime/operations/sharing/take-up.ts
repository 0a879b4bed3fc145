// Opens a shared run whose lock is held: catches up with the remote, runs the command, and pushes what it did.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { State } from '../../core/state';
import { PawlError, problem } from '../../errors';
import { isOutOfReach, isRemoteFailure, type Refs, type Remote } from '../../git/remote/remote';
import type { Sharing } from '../../owner/drive-run';
import { type Decision, decisionEvent } from '../../owner/person-decisions';
import type { Recorder } from '../../owner/recorder';
import { withRecorder } from '../../owner/run-lock';
import { findConflict, takeDecisions, withdraw } from '../../owner/sharing/decisions';
import { Share } from '../../owner/sharing/share';
import type { Observer } from '../../progress';
import { Fold } from '../../reading/fold';
import { summarizeRemote } from '../../reading/summarize';
import { locateStore, type Store } from '../../store/find-store';
import { loadedMark, storeOfRun, viewsFolder } from '../../store/layout';
import { resolveLocation } from '../../store/run-location';
import { isRunningElsewhere, runRef } from '../../store/shared/format';
import { readRemoteNote, readView, writeRemoteNote } from '../../store/shared/note';
import { holdsAllOf, type PushedRun, readPush } from '../../store/shared/reader';
import type { RunSummary } from '../../summary';
import { bringHere, distrustProbes } from './bring-here';
import { fetchRuns, withRemote } from './connect';
import { decideThere, recordThere, type There } from './elsewhere';

type Body = (recorder: Recorder) => Promise<RunSummary>;

export interface Opening extends Sharing {
  signal?: AbortSignal;
  /** Whether the run's files may replace changes that no commit has. */
  discard?: boolean;
  /** The command needs none of the run's files. So a run that is elsewhere is changed in the remote, and stays there. */
  leavesFiles?: boolean;
  /** What the command records. It is sent instead with `leavesFiles`, or to an owner on another machine. */
  decision?: Decision & { request: string };
}

interface Options extends Opening {
  remote: string;
  observer: Observer | undefined;
  /** Whether the command chose what to do from the remote's copy. */
  fromView: boolean;
}

export function openShared(dir: string, options: Options, body: Body): Promise<RunSummary> {
  const id = basename(dir);
  const here = existsSync(dir) ? new Fold(dir) : undefined;
  const folder = here
    ? resolveLocation(dir, here.state.location).workspace
    : readView(join(viewsFolder(storeOfRun(dir)), id))?.top;
  if (folder === undefined) throw problem('unknown-run', { id, near: [] });
  // A cancel, say, is no reason to publish a run that has been private so far.
  if (options.leavesFiles && !options.fromView && here?.state.remote === null)
    return withRecorder(dir, options.observer, body);

  return withRemote(storeOfRun(dir), options.remote, folder, async (remote) => {
    const { signal, leavesFiles, takeOver, decision } = options;
    let refs: Refs;
    try {
      refs = await fetchRuns(remote, id, { signal, ...(leavesFiles && here && { silenceMs: 10_000 }) });
    } catch (error) {
      if (!here)
        throw signal?.aborted
          ? problem('remote-unreachable', { remote: remote.name, said: 'The fetch was cancelled.' })
          : error;
      if (signal?.aborted) return ownHere(remote, dir, new Map(), options, body);
      if (!(leavesFiles ? isRemoteFailure(error) : isOutOfReach(error))) throw error;
      return ownHere(remote, dir, error as PawlError, options, body);
    }
    const commit = refs.get(runRef(id));
    if (commit === undefined) {
      if (!here) throw problem('unknown-run', { id, near: [] });
      if (wasPushed(here) && !takeOver) {
        // Nothing starts, so the copy here can still be cancelled or decided.
        if (leavesFiles) return withRecorder(dir, options.observer, body);
        throw problem('not-in-remote', { run: id, remote: remote.name });
      }
      writeRemoteNote(dir, { push: null, problem: null });
      return ownHere(remote, dir, refs, options, body);
    }

    const pushed = await readPush(remote, id, commit);
    if (here && here.state.seed !== pushed.seed)
      throw problem('other-shared-run', { run: id, remote: remote.name });
    const isCurrent = here !== undefined && holdsAllOf(dir, pushed);
    const elsewhere = pushed.running && (!isCurrent || isRunningElsewhere(dir, pushed));
    const there: There = { remote, store: storeAt(dir, folder), folder, pushed, refs };
    // A request that was never pushed may have the id of another one in the remote.
    if (decision && !isCurrent && !options.fromView)
      throw problem('moved-on', { run: id, remote: remote.name });
    const isAhead = isCurrent && !elsewhere && here.reader.cursor.sum !== pushed.journal.sum;
    if (decision && (elsewhere ? !takeOver : leavesFiles && !isAhead))
      return decideThere(there, decision, isCurrent && !elsewhere ? dir : undefined);
    if (elsewhere && !takeOver) throw problem('running-elsewhere', { ...pushed, run: id });
    if (!isCurrent && leavesFiles) return recordThere(there, options.observer, body);

    if (isCurrent && elsewhere) distrustProbes(dir, here.state);
    if (!isCurrent) await bringHere(there, dir, { ...options, deciding: decision !== undefined });
    notePush(dir, pushed);
    // A clone that is only now getting the run has not been shown a conflict, so its flag overrules none.
    return ownHere(remote, dir, refs, { ...options, takeOver: takeOver && isCurrent }, body, pushed);
  });
}

function wasPushed({ state: { dir, remote } }: Fold): boolean {
  const note = readRemoteNote(dir);
  return remote !== null && (note ? note.push !== null : existsSync(loadedMark(dir)));
}

function storeAt(dir: string, folder: string): Store {
  const store = locateStore(folder);
  return store.dir === storeOfRun(dir) ? store : { dir: storeOfRun(dir), home: null };
}

function notePush(dir: string, { commit, machine, time }: PushedRun): void {
  writeRemoteNote(dir, { push: { commit, machine, time }, problem: null });
}

/** `fetched` is the run's refs, or why there are none. */
function ownHere(
  remote: Remote,
  dir: string,
  fetched: Refs | PawlError,
  { observer, signal, takeOver, leavesFiles }: Options,
  body: Body,
  pushed?: PushedRun,
): Promise<RunSummary> {
  return withRecorder(dir, observer, async (recorder) => {
    const { state } = recorder;
    const { length } = state;
    // Another clone may know the same remote by another name.
    if (state.remote !== remote.name) recorder.record({ type: 'run-shared', remote: remote.name });
    if (!(fetched instanceof PawlError)) {
      const record = (decision: Decision): void => recorder.record(decisionEvent(state, decision));
      const all = await takeDecisions(remote, state, fetched, record);
      // A conflict stays in the remote until a person overrules it. It keeps nobody from cancelling.
      const refused = all.filter(({ conflict }) => takeOver || !conflict);
      const conflict = all.find((each) => !refused.includes(each))?.conflict;
      if (conflict && !leavesFiles) throw conflict;
      for (const { why } of refused) observer?.({ type: 'notice', level: 'warning', message: why });
      await withdraw(remote, refused, { signal });
    }
    if (state.length > length) recorder.flush();
    const isNews = (): boolean =>
      !pushed || pushed.running || new Fold(dir).reader.cursor.sum !== pushed.journal.sum;
    return whileShared(recorder, remote, { signal, isNews }, (share) => {
      if (fetched instanceof PawlError) share.noteProblem(fetched);
      return body(recorder);
    });
  });
}

/** Gives the recorder its share for as long as `body` runs, and then pushes the run as one that has no owner. */
export async function whileShared(
  recorder: Recorder,
  remote: Remote,
  { signal, isNews = () => true }: { signal?: AbortSignal; isNews?: () => boolean },
  body: (share: Share) => Promise<RunSummary>,
): Promise<RunSummary> {
  const { state, observer } = recorder;
  const share = new Share(remote, state, (level, message) => observer({ type: 'notice', level, message }));
  recorder.share = share;
  let run: RunSummary;
  try {
    run = await body(share);
  } catch (error) {
    // What went wrong first is what a person needs to hear.
    await share.close({ push: share.started, signal }).catch(() => {});
    throw error;
  }
  await share.close({ push: share.started || isNews(), signal });
  const shared = summarizeRemote(state.dir, remote.name);
  if (share.started && !shared?.problem && run.status === 'passed')
    await refuseConflict(remote, state, signal);
  return { ...run, remote: shared };
}

/** No later resume would tell of it. */
async function refuseConflict(remote: Remote, state: State, signal: AbortSignal | undefined): Promise<void> {
  const conflict = await findConflict(remote, state, { signal }).catch((error: unknown) => {
    if (!isRemoteFailure(error) && !signal?.aborted) throw error;
  });
  if (conflict) throw conflict;
}
