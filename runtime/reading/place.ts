// Where a run works, if that is not the folder of its pipeline, and what has become of its branch.
import { resolve } from 'node:path';
import { recordedHead } from '../core/decide/commits';
import type { State } from '../core/state';
import { ownerOfFolder } from '../git/worktrees/worktrees';
import { isView, storeOfRun } from '../store/layout';
import { isInside, resolveLocation, workingFolder } from '../store/run-location';
import type { RunSummary } from '../summary';
import { askSync, hasGitBranch } from './branch';
import { Fold } from './fold';
import { unlessRefused } from './runs';

export interface Place {
  kind: 'worktree' | 'remote';
  /** Such as "fork of 7 in worktree pawl/8", and such as "fork" where there is little room. */
  text: string;
  short: string;
  /** The folder of a worktree that has both the run's files and its pipeline. */
  folder?: string;
  /** Absent while the run is running, and where it has no branch. */
  merge?: Merge;
}

/** `empty` has no commit of the run's, and `deleted` went without being merged. */
export type Merge = { state: 'empty' | 'unmerged' | 'deleted' } | { state: 'merged'; into: string };

export function placeOf(state: State, run: RunSummary): Place | undefined {
  const { worktree, pipeline } = state.location;
  const fork = run.parent === null ? '' : `fork of ${run.parent} `;
  if (isView(run.dir)) {
    const short = `on ${run.remote?.machine ?? 'another machine'}`;
    return { kind: 'remote', text: fork + short, short };
  }
  if (!worktree) return undefined;
  const folder = isInside(run.workspace, resolve(run.workspace, pipeline)) ? run.workspace : worktree.path;
  const hasBranch = hasGitBranch(run);
  const merge = hasBranch && run.status !== 'running' ? mergeOf(state, run) : undefined;
  const text = `${fork}in ${hasBranch ? `worktree ${run.branch}` : 'a worktree'}`;
  const place: Place = { kind: 'worktree', text, short: fork ? 'fork' : 'worktree', folder, merge };
  if (merge?.state === 'merged')
    return { ...place, text: `merged into ${merge.into} · ${text}`, short: 'merged' };
  return merge?.state === 'deleted' ? { ...place, text: `${text} · branch deleted` } : place;
}

/** Into the branch that the run started from, or else the one that is checked out. */
function mergeOf(state: State, { branch, base }: RunSummary): Merge | undefined {
  if (!branch || !base) return undefined;
  const ask = (...args: string[]): string | undefined => askSync(base.workspace, args);
  const tip = ask('rev-parse', '--quiet', '--verify', `refs/heads/${branch}^{commit}`);
  // A branch is often deleted once it is merged.
  const last = tip ?? recordedHead(state);
  if (!last || last === base.commit) return { state: tip ? 'empty' : 'deleted' };
  const holds = (name: string | null | undefined): name is string =>
    Boolean(name) && name !== branch && ask('merge-base', '--is-ancestor', last, `refs/heads/${name}`) === '';
  if (holds(base.branch)) return { state: 'merged', into: base.branch };
  const current = ask('symbolic-ref', '--quiet', 'HEAD')?.replace(/^refs\/heads\//, '');
  if (current !== base.branch && holds(current)) return { state: 'merged', into: current };
  return { state: tip ? 'unmerged' : 'deleted' };
}

export interface PipelineCopy {
  /** The folder of the run whose worktree has the copy, and that run's store. */
  run: string;
  store: string;
  /** The file that the run reads. */
  original: string;
}

/** What a real path is a copy of, if it is the pipeline of a run in that run's own worktree. */
export function pipelineCopyAt(path: string): PipelineCopy | undefined {
  const run = ownerOfFolder(path);
  const location = run && unlessRefused(() => new Fold(run).state.location);
  if (!run || !location || resolve(workingFolder(run, location), location.pipeline) !== path)
    return undefined;
  return { run, store: storeOfRun(run), original: resolveLocation(run, location).pipeline };
}
