import { nearest } from '../../compiler/reporting/suggest';
import { allDefinitions } from '../core/definitions';
import type { StageState, State } from '../core/state';
import { problem } from '../errors';
import { writtenPath } from '../summary';

/** The stage that a person named. */
export function knownStage({ progress }: State, path: string): StageState {
  const node = progress.byPath.get(path);
  if (!node) throw problem('unknown-stage', { stage: path, near: nearest(path, progress.byPath.keys()) });
  return node;
}

export function checkUntil(state: State, path: string): void {
  // A stage inside another has no state until that one starts, and an instance has no name until then.
  const planned = writtenPath(path);
  const inner = planned !== path || path.includes('/');
  if (
    inner &&
    !state.progress.byPath.has(path) &&
    [...allDefinitions(state.plan.stages)].some((each) => each.path === planned)
  )
    return;
  const { status, stop } = knownStage(state, path);
  if (status !== 'pending' && status !== 'running' && !stop)
    throw problem('already-finished', { run: state.id, stage: path });
}
