// A `once` result may be given again in another attempt, whose folder must then have the effect's artifacts.

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { artifactsFolder, attemptFolder } from '../../core/render/attempt-folder';
import { attemptOf } from '../../core/stage-queries';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { PawlError } from '../../errors';
import { Fold } from '../../reading/fold';
import { clearArtifacts, copyArtifacts } from '../../store/artifacts';

export function bringBackArtifacts(state: State, node: StageState): void {
  const from = earlierArtifacts(state, node);
  if (from) copyArtifacts(from, ownArtifacts(state, node));
}

/** For an effect that turns out not to have happened. */
export function dropEarlierArtifacts(state: State, node: StageState): void {
  if (earlierArtifacts(state, node)) clearArtifacts(ownArtifacts(state, node));
}

function ownArtifacts({ dir }: State, node: StageState): string {
  return artifactsFolder(attemptFolder(dir, node.path, attemptOf(node).position));
}

function earlierArtifacts(state: State, node: StageState): string | undefined {
  const { run } = state.effects.get(node.identity) ?? {};
  const doer = run ? relative(state, run) : state;
  const attempt = doer?.effects.get(node.identity)?.attempt;
  const folder = doer && attempt && artifactsFolder(attemptFolder(doer.dir, attempt.stage, attempt.position));
  return folder && folder !== ownArtifacts(state, node) && existsSync(folder) ? folder : undefined;
}

/** Another run of the family, unless it has been removed or damaged, or its id has gone to a stranger. */
function relative({ dir, mark }: State, id: string): State | undefined {
  const folder = join(dirname(dir), id);
  try {
    const state = existsSync(folder) ? new Fold(folder).state : undefined;
    return state?.mark === mark ? state : undefined;
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}
