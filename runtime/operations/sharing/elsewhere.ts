// Changes a shared run without taking it up here, and so without touching the checkout.

import { statSync } from 'node:fs';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import type { Refs, Remote } from '../../git/remote/remote';
import { currentUser, type Decision, decisionEvent } from '../../owner/person-decisions';
import type { Recorder } from '../../owner/recorder';
import { withRecorder } from '../../owner/run-lock';
import {
  isRecorded,
  refOf,
  type SentDecision,
  sendDecision,
  takeDecisions,
  withdraw,
} from '../../owner/sharing/decisions';
import { Pusher } from '../../owner/sharing/pusher';
import type { Observer } from '../../progress';
import { Fold } from '../../reading/fold';
import { readRun } from '../../reading/runs';
import { secretsOf } from '../../runner/secrets/env-files';
import type { Store } from '../../store/find-store';
import { journalFile } from '../../store/layout';
import { runRef } from '../../store/shared/format';
import { type PushedRun, readPush } from '../../store/shared/reader';
import type { RunSummary } from '../../summary';
import { removeFolder } from '../../system/remove-folder';
import { fetchRuns } from './connect';
import { withView } from './views';

/** A run as it has just been fetched, and the clone that fetched it. */
export interface There {
  remote: Remote;
  store: Store;
  folder: string;
  pushed: PushedRun;
  refs: Refs;
}

/** It never moves the run's ref, so no owner loses a swap by it. `own` is this store's copy, if that is current. */
export async function decideThere(
  there: There,
  given: Decision & { request: string },
  own: string | undefined,
): Promise<RunSummary> {
  const { remote, pushed } = there;
  const foldOf = async (dir: string): Promise<Fold> => new Fold(dir);
  const { state } = own ? new Fold(own) : await withView(remote, there, pushed, there.refs, foldOf);
  const decision = withoutSecrets(state, { ...given, by: given.by ?? currentUser() });
  decisionEvent(state, decision);
  const outcome = await sendDecision(remote, state, decision);

  // Another person, or the owner, may have been first.
  const refs = await fetchRuns(remote, pushed.id);
  const commit = refs.get(runRef(pushed.id));
  if (commit === undefined) throw problem('not-in-remote', { run: pushed.id, remote: remote.name });
  const confirm = async (dir: string): Promise<RunSummary> => {
    const { state: now } = new Fold(dir);
    if (!isRecorded(now, decision)) {
      const ref = refOf(now, decision.request);
      const sent = refs.get(ref);
      // Its sender hears that it came too late, so it must not stop the run as a conflict.
      if (outcome === 'pushed' && sent) await withdraw(remote, [{ ref, commit: sent }], {});
      decisionEvent(now, decision);
      throw problem('stale-request', {
        run: now.id,
        request: decision.request,
        fate: 'has another decision in the remote',
      });
    }
    return readRun(dir);
  };
  if (!own || commit !== pushed.commit)
    return withView(remote, there, await readPush(remote, pushed.id, commit), refs, confirm);
  await withRecorder(own, undefined, async (recorder) => {
    await takeDecisions(remote, recorder.state, refs, (sent) =>
      recorder.record(decisionEvent(recorder.state, sent)),
    );
    recorder.flush();
  });
  return confirm(own);
}

/** As far as this machine knows them. The owner seals the rest, but only in its journal. */
function withoutSecrets(state: State, decision: SentDecision): SentDecision {
  const secrets = secretsOf(state);
  if ('comment' in decision && decision.comment)
    return { ...decision, comment: secrets.mask(decision.comment) };
  return 'text' in decision && decision.text
    ? { ...decision, text: secrets.sealText(decision.text) }
    : decision;
}

/** Records in the run's view, and pushes that. The run must have no owner. */
export function recordThere(
  there: There,
  observer: Observer | undefined,
  body: (recorder: Recorder) => Promise<RunSummary>,
): Promise<RunSummary> {
  return withView(there.remote, there, there.pushed, there.refs, async (dir) => {
    const size = (): number => statSync(journalFile(dir)).size;
    const before = size();
    try {
      await withRecorder(dir, observer, body);
      const warn = (message: string): void => observer?.({ type: 'notice', level: 'warning', message });
      if (size() > before) await new Pusher(there.remote, dir, warn).push(false, {});
      return readRun(dir);
    } catch (error) {
      if (size() > before) removeFolder(dir);
      throw error;
    }
  });
}
