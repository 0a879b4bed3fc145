// What a person is shown before they approve work, or a change to its checks.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tree } from '../core/event-fields';
import { gateOf } from '../core/requirements';
import { ancestorsOf, worktreeOf } from '../core/stage-queries';
import type { Directory, StageState } from '../core/stage-state';
import type { Moment, State } from '../core/state';
import { asStoreError } from '../errors';
import { GitError } from '../git/plumbing/run-git';
import { repositoryAt } from '../store/find-store';
import { worktreeNotes } from '../store/layout';
import { portable, resolveLocation, workingFolder } from '../store/run-location';
import type { Change, ChangedChecks, Request } from '../summary';
import { ignoredAmong } from './ignored';
import { type ScratchStore, withScratchStore } from './scratch-store';

export interface Review {
  /** Stored trees. The files are those of `to`, but for the `edited` ones. */
  from: string;
  to: string;
  changes: Change[];
  /** A unified diff for people, which leaves out the `ignored` files. */
  patch: string;
  ignored: string[];
  /** The paths that were edited while the run waited, and the folder that has them. */
  edited: string[];
  folder: string | null;
  /** What each edited path holds, as a text that differs exactly when the file does. */
  versions: Record<string, string>;
  /** The tree of all the files that an approval would pass on. It is not stored if any were edited. */
  now: string;
  /** The stage whose approval the changes start from. Null for the run's start, and for changed checks. */
  since: string | null;
  /** The stage whose own diff has all of a change to the checks, if that of the whole run is not needed. */
  stage: string | null;
}

type Edits = Pick<Review, 'edited' | 'folder' | 'versions' | 'now'>;

/** Null without file checkpoints, and for a request that is not about files. `whole` looks past earlier approvals. */
export async function readReview(state: State, request: Request, whole = false): Promise<Review | null> {
  const { dir, coverage, progress } = state;
  const node = progress.byPath.get(request.stage);
  const { kind, checks } = request;
  if (!coverage || !node || (kind !== 'approval' && !checks)) return null;
  return withScratchStore(dir, folderOf(state, node.directory), coverage, (scratch) =>
    checks ? reviewChecks(state, node, checks, scratch) : reviewWork(state, node, scratch, whole),
  ).catch(asStoreError(dir));
}

async function reviewChecks(
  state: State,
  node: StageState,
  { from, to }: ChangedChecks,
  scratch: ScratchStore,
): Promise<Review> {
  const edits = await editsSince(node.directory.tree ?? to, scratch);
  const edited = new Set(edits.edited);
  const withEdits = await scratch.files.withPathsFrom(to, edits.now, (path) => edited.has(path));
  const shown = await compare(state, scratch, from, withEdits);
  const { base, attempt } = node;
  const own =
    base && attempt?.treeAfterChecks ? await scratch.files.changes(base, attempt.treeAfterChecks) : [];
  const paths = new Set(own.map(({ path }) => path));
  const stage = shown.changes.every(({ path }) => paths.has(path)) ? node.path : null;
  return { from, to, ...shown, ...edits, since: null, stage };
}

async function reviewWork(
  state: State,
  node: StageState,
  scratch: ScratchStore,
  whole: boolean,
): Promise<Review | null> {
  const last = whole ? undefined : lastApproval(state, node);
  const from = last?.tree ?? state.checkpoints[0]?.tree;
  const to = node.directory.tree;
  if (!from || !to) return null;
  const edits = await editsSince(to, scratch);
  const setUp = await writtenBySetup(node, scratch, edits.now);
  const shown = await compare(
    state,
    scratch,
    from,
    await scratch.files.withPathsFrom(edits.now, from, (path) => setUp.has(path)),
  );
  return { from, to, ...shown, ...edits, since: last?.stage ?? null, stage: null };
}

async function editsSince(saved: string, { files, root }: ScratchStore): Promise<Edits> {
  // Files that cannot be read now stop the decision too, which says why.
  const now = root
    ? await files.snapshot().catch((error) => (error instanceof GitError ? saved : Promise.reject(error)))
    : saved;
  const [found = []] = await files.differences([{ from: saved, to: now }]);
  const versions = found.map(({ path, after }) => [
    path,
    after ? `${after.mode} ${after.object}` : 'deleted',
  ]);
  return { edited: found.map(({ path }) => path), versions: Object.fromEntries(versions), folder: root, now };
}

async function compare(
  state: State,
  { store, files }: ScratchStore,
  from: string,
  to: string,
): Promise<Pick<Review, 'changes' | 'patch' | 'ignored'>> {
  const changes = await files.changes(from, to);
  const ignored = await ignoredAmong(state, store, [to], changes);
  const hidden = new Set(ignored);
  const patch = await files.patch(from, await files.withPathsFrom(to, from, (path) => hidden.has(path)));
  return { changes, patch, ignored };
}

/** The paths that only `isolation.setup` has changed in the stage's worktree. They are never merged. */
async function writtenBySetup(
  { directory }: StageState,
  { files }: ScratchStore,
  now: string,
): Promise<Set<string>> {
  const { from, origin } = directory.worktree ?? {};
  if (!from || !origin) return new Set();
  const paths = new Set((await files.changes(from, origin)).map(({ path }) => path));
  for (const { path } of await files.changes(origin, now)) paths.delete(path);
  return paths;
}

/**
 * The latest approved stage that passed before this one began, in files that this one's come from. So each of a
 * gate's approvers sees the same work, and none is spared work that was only approved in another worktree.
 */
function lastApproval({ tip, progress }: State, node: StageState): { stage: string; tree: Tree } | undefined {
  const isolated = [node, ...ancestorsOf(node)].filter(worktreeOf);
  const before = new Map<Directory, number | null>([
    [node.directory, node.entry],
    ...isolated.map((each): [Directory, number | null] => [each.outerDirectory, each.entry]),
  ]);
  for (let moment: Moment | null = tip; moment; moment = moment.parent) {
    const { event, position } = moment;
    const other = event.type === 'stage-finished' ? progress.byPath.get(event.stage) : undefined;
    const attempt = other?.status === 'passed' ? other.attempt : null;
    if (!other || !attempt || position < attempt.position) continue;
    if (position > (before.get(other.directory) ?? 0)) continue;
    const approved = gateOf(other)
      .map(({ id, evidence }) => (evidence.kind === 'approve' ? attempt.verdicts.get(id) : undefined))
      .findLast((finding) => finding?.verdict === 'passed');
    if (approved?.tree) return { stage: other.path, tree: approved.tree };
  }
  return undefined;
}

/** Where a directory's files are on disk. */
export function folderOf({ dir, location }: State, { worktree }: Directory): string | null {
  if (!worktree) return workingFolder(dir, location);
  const note = join(worktreeNotes(dir), String(worktree.id));
  const path = existsSync(note) ? readFileSync(note, 'utf8') : '';
  const { workspace } = resolveLocation(dir, location);
  return path ? join(path, portable(repositoryAt(workspace)?.top ?? workspace, workspace)) : null;
}
