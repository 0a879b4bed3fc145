import { dirname } from 'node:path';
import type { State } from '../../core/state';
import { identifyingCommits } from '../../git/repository/same-repository';
import { repositoryAt } from '../find-store';
import { isInside, portable, resolveLocation } from '../run-location';
import type { Manifest } from './format';

/** What another clone needs to know where the run belongs. */
export async function manifestOf({ id, dir, location }: State): Promise<Manifest> {
  // A run with a worktree of its own is loaded in the workspace that the worktree stands for.
  const { workspace, pipeline } = resolveLocation(dir, location);
  const repository = repositoryAt(workspace);
  const top = repository?.top ?? (isInside(dirname(pipeline), workspace) ? dirname(pipeline) : workspace);
  return { run: id, commits: await identifyingCommits(repository), workspace: portable(top, workspace) };
}
