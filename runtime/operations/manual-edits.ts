// What has become of a run's files while it was stopped: a person's edits are kept, and a power cut's damage undone.

import { momentsUpTo } from '../core/apply/timeline';
import { pendingRestores, stoppedWhileWriting } from '../core/decide/restores';
import { holdsLock } from '../core/directory-locks';
import type { EventOf } from '../core/events';
import type { State } from '../core/state';
import { problem } from '../errors';
import { headMovedSince, type Repository } from '../git/repository';
import { planRestore } from '../owner/acts/restore';
import {
  changedPaths,
  type Edits,
  findEdits,
  type OpenDirectory,
  openDirectory,
  recordEdits,
} from '../owner/edits';
import type { Recorder } from '../owner/recorder';
import { checkShownFiles, describeEdits, type FilesChoice, type NewDecision } from '../owner/shown-files';
import type { LockedWorkspace } from '../owner/workspace-lock';
import { openExistingWorktrees } from '../runner/isolated-worktrees';
import { lastStop, type Stop } from '../runner/processes/heartbeat';
import { doubtOnceWork, filesToMend, withoutLostWrites } from './lost-writes';

export interface StoppedRun {
  /** The workspace first, and then the worktrees that stages will go on in. */
  directories: OpenDirectory[];
  repository: Repository | undefined;
  stop: Stop;
}

export async function openStoppedRun(state: State, locked: LockedWorkspace): Promise<StoppedRun> {
  const workspace = locked.rebuilt ? undefined : openDirectory(locked, state.progress.workspace);
  const worktrees = (await openExistingWorktrees(state, locked)).map(({ node, files }) =>
    openDirectory({ files, excludedFromRestore: new Set() }, node.directory),
  );
  const directories = [workspace, ...worktrees].filter((open) => open !== undefined);
  return { directories, repository: locked.repository, stop: lastStop(state.dir) };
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
    const { now, edits } = await inspect(state, run, open);
    const own = decisions.filter(
      ({ node }) => node.directory === open.directory || (!open.directory.worktree && !holdsLock(node)),
    );
    const waived = await checkRestores(state, run, open, edits, choice);
    for (const decision of choice ? [] : own)
      await checkShownFiles(state, decision, open, edits, run.repository);
    found.push({ open, now, edits, own, waived });
  }
  for (const { open, now, edits, own, waived } of found) {
    const discards =
      choice === 'restore' && (own.length > 0 || pendingRestores(state, open.directory).length > 0);
    const kept = discards
      ? await findEdits(open, await withoutEdits(open, edits), (path) => edits.paths.includes(path))
      : edits;
    const doubts = await doubtOnceWork(state, open, now, run.stop);
    for (const event of doubts) recorder.record(event);
    // The signs of a power cut go when the run starts again.
    if (doubts.length > 0) recorder.flush();
    for (const stage of waived) recorder.record({ type: 'restore-waived', stage });
    // A pending restore undoes edits by itself, but not all damage: a merge touches few files, and a probe comes first.
    const target = pendingRestores(state, open.directory).length === 0 ? kept.to : edits.to;
    await putBack(recorder, open, now, target, now !== edits.to);
    await recordEdits(recorder, open, kept, choice === 'keep' && own.some(({ kind }) => kind === 'reject'));
    if (own.length > 0 && kept.paths.length > 0) recorder.notice('info', describeEdits(kept));
  }
}

/** Refuses a rewind that would undo a person's edits, be they new or made during the stages that it undoes. */
export async function checkRewind(
  state: State,
  run: StoppedRun,
  { to, tree }: EventOf<'run-rewound'>,
): Promise<void> {
  const target = new Set(momentsUpTo(state.moments.get(to) ?? state.tip));
  const undone = momentsUpTo(state.tip).flatMap((moment) =>
    moment.event.type === 'edits-found' && !target.has(moment) ? moment.event.paths : [],
  );
  for (const open of run.directories) {
    const { edits } = await inspect(state, run, open);
    const edited = new Set([...edits.paths, ...undone]);
    const touched =
      open.stage === null && tree ? await changedPaths(open.files, edits.to, tree) : edits.paths;
    const paths = touched.filter((path) => edited.has(path) && !open.excludedFromRestore.has(path));
    if (paths.length > 0)
      throw problem('would-discard', { doing: `Rewinding run ${state.id}`, paths, stage: open.stage });
  }
}

/** The edits lead to the files as they would be with no damage from a power cut. */
async function inspect(
  state: State,
  { stop }: StoppedRun,
  open: OpenDirectory,
): Promise<{ now: string; edits: Edits }> {
  const now = await open.files.snapshot();
  const sound = await withoutLostWrites(state, open, now, stop);
  // Interrupted work and the `stop` hook write after the last checkpoint, so only what is later still is a person's.
  const writing =
    stoppedWhileWriting(state, open.directory) || (open.stage === null && state.plan.hooks.stop !== null);
  const mended = filesToMend(open);
  const edits = await findEdits(
    open,
    sound,
    (path) => !mended.has(path) && (!writing || open.files.stat(path).changedAt > stop.time),
  );
  return { now, edits };
}

/** Gives the stages whose pending restores are to be skipped. */
async function checkRestores(
  state: State,
  { repository, stop }: StoppedRun,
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
      const headMoved =
        open.stage === null &&
        repository !== undefined &&
        (await headMovedSince(repository, state.head, stop.time));
      if (paths.length === 0 && !headMoved) continue;
      if (!optional) throw problem('files-changed', { run: state.id, paths, headMoved });
    }
    waived.push(act.stage);
  }
  return waived;
}

function withoutEdits({ files, excludedFromRestore }: OpenDirectory, { from, to }: Edits): Promise<string> {
  return files.withPathsFrom(to, from, (path) => !excludedFromRestore.has(path));
}

/** A restore that changes no stage's state: it only makes the files what the journal already says. */
async function putBack(
  recorder: Recorder,
  { files, stage }: OpenDirectory,
  now: string,
  target: string,
  damaged: boolean,
): Promise<void> {
  if (now === target) return;
  const { rescue, changes } = await files.prepareRestore(now, target);
  const paths = changes.map(({ path }) => path);
  recorder.record({ type: 'restore-started', stage, cause: 'resume', rescue, paths });
  const checkpoint = recorder.state.checkpoints.at(-1)?.id ?? '';
  recorder.flush();
  await files.restore(rescue, target);
  await files.sync(paths);
  if (damaged)
    recorder.notice(
      'warning',
      'Some files had lost what was written to them, as a power cut can cause. They are put back from the last checkpoint.',
    );
  recorder.tell({
    type: 'restored',
    run: recorder.state.id,
    stage,
    cause: 'resume',
    changes,
    rescue: checkpoint,
  });
}
