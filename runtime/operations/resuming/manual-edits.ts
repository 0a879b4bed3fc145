// What has become of a run's files while it was stopped: a person's edits are kept, and a power cut's damage undone.

import type { ActOf } from '../../core/actions';
import { momentsUpTo } from '../../core/apply/timeline';
import { pendingRestores, stoppedWhileWriting } from '../../core/decide/restores';
import { isCutShort } from '../../core/decide/resume';
import { holdsLock } from '../../core/directory-locks';
import type { Event, EventOf } from '../../core/events';
import type { Directory } from '../../core/stage-state';
import type { State } from '../../core/state';
import { stageAt } from '../../core/state';
import { problem } from '../../errors';
import { planRestore } from '../../owner/acts/restore';
import {
  changedPaths,
  type Edits,
  findEdits,
  type OpenDirectory,
  openDirectory,
  recordEdits,
} from '../../owner/files/edits';
import { finishedChangesAreGone } from '../../owner/files/gone-changes';
import {
  checkReviewed,
  checkShownFiles,
  describeEdits,
  type FilesChoice,
  type HeadMoved,
  type NewDecision,
  watchHead,
} from '../../owner/files/shown-files';
import type { Recorder } from '../../owner/recorder';
import type { LockedWorkspace } from '../../owner/workspace-lock';
import { openExistingWorktrees } from '../../runner/isolated-worktrees';
import { lastStop, type Stop } from '../../runner/processes/heartbeat';
import { doubtOnceWork, filesToMend, withoutLostWrites } from './lost-writes';
import { momentsAfter, putBack, withPutBackDone } from './put-back';

export interface StoppedRun {
  /** The workspace first, and then the worktrees that stages will go on in. */
  directories: OpenDirectory[];
  headMovedAfter: HeadMoved;
  stop: Stop;
}

export async function openStoppedRun(state: State, locked: LockedWorkspace): Promise<StoppedRun> {
  const workspace = locked.rebuilt ? undefined : openDirectory(locked, state.progress.workspace);
  const worktrees = (await openExistingWorktrees(state, locked)).map(({ node, files }) =>
    openDirectory({ files, excludedFromRestore: new Set() }, node.directory),
  );
  const directories = [workspace, ...worktrees].filter((open) => open !== undefined);
  return { directories, headMovedAfter: watchHead(state, locked.repository), stop: lastStop(state.dir) };
}

/**
 * Refuses to go on if that would undo a person's edits, or act on a decision about other files, unless they chose
 * `--restore` or `--keep-files`. It touches no file until every directory has passed.
 */
export async function checkManualEdits(
  recorder: Recorder,
  run: StoppedRun,
  choice: FilesChoice,
  decisions: NewDecision[] = [],
): Promise<void> {
  const { state } = recorder;
  const found = [];
  for (const open of run.directories) {
    const { now, edits } = await inspect(state, run, open, stoppedWhileWriting);
    const own = decisions.filter(
      ({ node }) => node.directory === open.directory || (!open.directory.worktree && !holdsLock(node)),
    );
    for (const { node, reviewed } of own)
      if (reviewed && node.directory === open.directory)
        await checkReviewed(state, node, open, now, reviewed);
    const writing = stoppedWhileWriting(state, open.directory);
    const waived = await checkRestores(state, run, open, edits, choice);
    for (const decision of choice ? [] : own)
      await checkShownFiles(state, decision, open, edits, run.headMovedAfter);
    const gone = own.length === 0 && choice !== 'keep' && (await finishedChangesAreGone(state, open, edits));
    if (gone && !choice) {
      const paths = edits.paths.filter((path) => !open.excludedFromRestore.has(path));
      throw problem('files-changed', { run: state.id, paths, headMoved: false, gone });
    }
    found.push({ open, now, edits, own, waived, writing, gone });
  }
  // Damaged files may be left to the restore that these bring, which must not be lost with the signs of the damage.
  let mustLast = run.stop.unclean && hasNew(state, 'redo-ordered', 'plan-changed');
  for (const { open, now, edits, own, waived, writing, gone } of found) {
    const discards =
      choice === 'restore' && (own.length > 0 || gone || pendingRestores(state, open.directory).length > 0);
    const kept = discards
      ? await findEdits(open, await withoutEdits(open, edits), (path) => edits.paths.includes(path))
      : edits;
    const doubts = await doubtOnceWork(state, open, now, run.stop);
    for (const event of doubts) recorder.record(event);
    for (const stage of waived) recorder.record({ type: 'restore-waived', stage, tree: kept.from });
    await recordEdits(recorder, open, kept, choice === 'keep' && own.some(({ kind }) => kind === 'reject'));
    // The signs of a power cut go when the run starts again, as do the times that tell edits from interrupted work.
    mustLast ||= doubts.length > 0 || ((writing || !state.rest) && hasNew(state, 'edits-found'));
    // A pending restore undoes edits by itself, but not all damage: a merge touches few files, and a probe comes first.
    const undoesEdits = pendingRestores(state, open.directory).some(
      ({ act }) => !act.from && !mayBeSkipped(state, act),
    );
    const target = undoesEdits ? edits.to : kept.to;
    await putBack(recorder, open, now, target, now !== edits.to);
    if (own.length > 0 && kept.paths.length > 0) recorder.notice('info', describeEdits(kept));
  }
  if (mustLast) recorder.flush();
}

/**
 * Refuses a rewind that would undo a person's edits, be they new or made during the stages that it undoes, unless
 * they chose to `discard` them.
 */
export async function checkRewind(
  recorder: Recorder,
  run: StoppedRun,
  { to, tree }: EventOf<'run-rewound'>,
  discard = false,
): Promise<void> {
  const { state } = recorder;
  const target = new Set(momentsUpTo(state.moments.get(to) ?? state.tip));
  const undone = momentsUpTo(state.tip).flatMap((moment) =>
    moment.event.type === 'edits-found' && !target.has(moment) ? moment.event : [],
  );
  const found = [];
  for (const open of run.directories) {
    const { now, edits } = await inspect(state, run, open, wasWriting);
    const earlier = undone.filter(({ stage }) => open.stage === null || stage === open.stage);
    const edited = new Set([...edits.paths, ...earlier.flatMap(({ paths }) => paths)]);
    const touched =
      open.stage === null && tree ? await changedPaths(open.files, edits.to, tree) : [...edited];
    const paths = touched.filter((path) => edited.has(path) && !open.excludedFromRestore.has(path));
    if (paths.length > 0 && !discard)
      throw problem('would-discard', { doing: `Rewinding run ${state.id}`, paths, stage: open.stage });
    found.push({ open, now, edits });
  }
  // A rewind that is killed early would hide both the signs of a power cut and the times that tell edits from work.
  const interrupted = !state.rest || wasWriting(state, state.progress.workspace);
  for (const { open, now, edits } of found) {
    if (interrupted && open.stage === null) await recordEdits(recorder, open, edits);
    await putBack(recorder, open, now, edits.to, true);
  }
  if (interrupted && hasNew(state, 'edits-found')) recorder.flush();
}

/** The edits lead to the files as they would be with no damage from a power cut. */
async function inspect(
  state: State,
  { stop }: StoppedRun,
  open: OpenDirectory,
  wasInUse: typeof wasWriting,
): Promise<{ now: string; edits: Edits }> {
  const now = await open.files.snapshot();
  const sound = await withoutLostWrites(state, open, await withPutBackDone(state, open, now, stop), stop);
  // Interrupted work and the `stop` hook write after the last checkpoint, so only what is later still is a person's.
  const writing = wasInUse(state, open.directory) || (open.stage === null && state.plan.hooks.stop !== null);
  const mended = new Set([...filesToMend(open), ...(await swappedOut(state, open, sound))]);
  const edits = await findEdits(
    open,
    sound,
    (path) => !mended.has(path) && (!writing || open.files.stat(path).changedAt > stop.time),
  );
  return { now, edits };
}

/** Only a resume records that a check was cut short, and a rewind must not take what that wrote for a person's. */
function wasWriting(state: State, directory: Directory): boolean {
  return (
    stoppedWhileWriting(state, directory) ||
    [...state.progress.running].some((node) => node.directory === directory && isCutShort(state, node))
  );
}

/** The files that an interrupted swap may have removed. They have their folder's time, which any edit there moves. */
async function swappedOut(
  { progress }: State,
  { files, directory }: OpenDirectory,
  now: string,
): Promise<string[]> {
  const restorers = [...directory.holders.keys()].map(({ attempt }) => attempt);
  const all = directory === progress.workspace ? [progress, ...restorers] : restorers;
  if (!directory.tree || !all.some((each) => each?.restore?.cause === 'swap')) return [];
  return (await files.changes(directory.tree, now)).flatMap(({ path, kind }) =>
    kind === 'deleted' ? path : [],
  );
}

/** Gives the stages whose pending restores are to be skipped. */
async function checkRestores(
  state: State,
  { headMovedAfter, stop }: StoppedRun,
  open: OpenDirectory,
  edits: Edits,
  choice: FilesChoice,
): Promise<(string | null)[]> {
  const waived: (string | null)[] = [];
  for (const { act, optional } of choice === 'restore' ? [] : pendingRestores(state, open.directory)) {
    if (choice !== 'keep') {
      const { changes } = await planRestore(open, act);
      if (changes.length === 0) continue;
      const edited = new Set(edits.paths);
      const paths = changes
        .map(({ path }) => path)
        .filter(
          (path) => edited.has(path) || (act.stage === null && open.files.stat(path).changedAt > stop.time),
        );
      const headMoved = open.stage === null && (await headMovedAfter(stop.time));
      if (paths.length === 0 && !headMoved) continue;
      if (!optional) throw problem('files-changed', { run: state.id, paths, headMoved });
    }
    waived.push(act.stage);
  }
  return waived;
}

/** An owner that was killed may have recorded such an event, and not have synced that. */
function hasNew(state: State, ...types: Event['type'][]): boolean {
  return momentsAfter(state, state.ownedSince).some(({ event }) => types.includes(event.type));
}

/** The files of interrupted `once` work stand, if it turns out to have taken effect. */
function mayBeSkipped({ progress }: State, { stage, cause }: ActOf<'restore'>): boolean {
  return stage !== null && cause === 'resume' && stageAt(progress, stage).stage.effect === 'once';
}

function withoutEdits({ files, excludedFromRestore }: OpenDirectory, { from, to }: Edits): Promise<string> {
  return files.withPathsFrom(to, from, (path) => !excludedFromRestore.has(path));
}
