// What other processes can ask of a live owner.

import type { Json } from '../../../compiler/plan';
import { stoppedWhileWriting } from '../../core/decide/restores';
import { holdsLock, otherHolders } from '../../core/directory-locks';
import { stageAt } from '../../core/state';
import { problem } from '../../errors';
import type { RunResources } from '../../runner/commands';
import type { Call } from '../../runner/stage-calls';
import { runnerOf, type World } from '../acts/act-context';
import { findEdits, isHooks, openDirectory, recordEdits } from '../files/edits';
import {
  checkReviewed,
  checkShownFiles,
  describeEdits,
  type FilesChoice,
  type HeadMoved,
  type Reviewed,
} from '../files/shown-files';
import type { Owner } from '../owner';
import { type Decision, decisionEvent, requestFor } from '../person-decisions';
import { messageEvent, type Telling } from '../told-messages';

export type Message =
  | { type: 'cancel' }
  | { type: 'pause' }
  | { type: 'tell'; telling: Telling }
  | { type: 'decide'; decision: Decision; files?: FilesChoice; reviewed?: Reviewed }
  /** Answered with `{ value }`, or with `{ ending: true }` if the caller must not go on. */
  | { type: 'call'; caller: string; call: Call };

interface LiveRun {
  owner: Owner;
  world: World;
  callers: RunResources['callers'];
  headMovedAfter: HeadMoved;
}

export async function answerMessage(run: LiveRun, message: Message): Promise<Json> {
  const { owner, callers } = run;
  switch (message.type) {
    case 'cancel':
      owner.halt('cancel');
      owner.recorder.flush();
      return null;
    case 'pause':
      owner.accept({ type: 'pause-requested' });
      return null;
    case 'tell':
      owner.accept(messageEvent(owner.recorder.state, message.telling));
      return null;
    case 'decide':
      await owner.whileAnswering(async () => {
        await checkFiles(run, message);
        owner.accept(decisionEvent(owner.recorder.state, message.decision));
      });
      owner.recorder.share?.pushSoon();
      return null;
    case 'call': {
      const answer = callers.get(message.caller);
      if (!answer) throw problem('not-in-work');
      const value = await answer(message.call);
      return value === undefined ? { ending: true } : { value };
    }
    default:
      throw problem('invalid-argument', {
        flaw: "The run's owner does not know this message. Upgrade Pawl.",
      });
  }
}

/** Edits share the decision's record. Files that others are working on say nothing about the decision. */
async function checkFiles(
  { owner: { recorder }, world, headMovedAfter }: LiveRun,
  { decision, files: choice, reviewed }: Extract<Message, { type: 'decide' }>,
): Promise<void> {
  const { state } = recorder;
  const node = stageAt(state.progress, requestFor(state, decision, 'running').stage);
  const { directory } = node;
  if (stoppedWhileWriting(state, directory) || (directory.worktree && directory.worktree.open !== true))
    return;
  const heldByOthers = !holdsLock(node) && otherHolders(node).length > 0;
  if (heldByOthers && !reviewed) return;
  const open = openDirectory(runnerOf(world, directory), directory);
  if (!open) return;
  const now = await open.files.snapshot();
  if (reviewed) await checkReviewed(state, node, open, now, reviewed);
  if (heldByOthers) return;
  const edits = await findEdits(open, now, (path) => !isHooks(state, open, path));
  if (edits.paths.length === 0) return;
  if (choice === 'restore') throw problem('restore-while-running', { run: state.id });
  if (choice === undefined)
    await checkShownFiles(state, { node, kind: decision.kind }, open, edits, headMovedAfter);
  if (holdsLock(node))
    await recordEdits(recorder, open, edits, choice === 'keep' && decision.kind === 'reject');
  recorder.notice('info', describeEdits(edits));
}
