// The two cases in which `pawl run` takes up a run that exists.

import { existsSync } from 'node:fs';
import { stoppedByLimit } from '../../core/decide/limits';
import { isNewer, PawlError, problem } from '../../errors';
import { Fold } from '../../reading/fold';
import { catalog, pipelinePath, readRun, runFolder } from '../../reading/runs';
import type { Store } from '../../store/find-store';
import { checkId } from './new-run';

/** The folder of the run with this id, if there is one. It must be a run of this pipeline. */
export function runWithId(store: Store, id: string, file: string): string | undefined {
  checkId(id);
  const dir = runFolder(store, id);
  if (!existsSync(dir)) return undefined;
  const { pipeline } = readRun(dir);
  if (pipeline !== pipelinePath(file)) throw problem('other-pipeline', { run: id, file: pipeline });
  return dir;
}

/**
 * The pipeline's latest run that is interrupted, paused or stopped by a limit. A fork is somebody's experiment, and is left out.
 * One that is running counts, so that its lock refuses the command: a second run beside it would repeat its work and effects.
 */
export function runToContinue(store: Store, file: string): string | undefined {
  const path = pipelinePath(file);
  return catalog(store).find(({ dir, pipeline }) => pipeline === path && canContinue(dir))?.dir;
}

function canContinue(dir: string): boolean {
  try {
    const { status, parent } = readRun(dir);
    if (parent !== null) return false;
    return status === 'failed'
      ? stoppedByLimit(new Fold(dir).state)
      : ['interrupted', 'paused', 'running'].includes(status);
  } catch (error) {
    // A newer Pawl's run may be the one to continue, and starting another would repeat its effects.
    if (error instanceof PawlError && !isNewer(error)) return false;
    throw error;
  }
}
