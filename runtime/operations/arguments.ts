// Checks the inputs and stages that a person names against the run.

import type { Values } from '../../compiler/plan';
import { nearest } from '../../compiler/reporting/suggest';
import { walkStages } from '../../compiler/stage-walk';
import { resolveFields } from '../../compiler/values/fields';
import type { StageState } from '../core/stage-state';
import type { State } from '../core/state';
import { problem } from '../errors';
import { secretsOf } from '../runner/secrets/env-files';
import { writtenPath } from '../summary';

/** Values as they are, or as `text` that is read by its field's type. */
export interface Given {
  values?: Values;
  text?: Record<string, string>;
}

/** The run's inputs as they would be stored, with those given in place of its own. */
export function changeInputs(state: State, { values, text }: Given = {}): Values {
  const { plan, inputs } = state;
  const resolved = resolveFields(plan.inputs, { values: { ...inputs, ...values }, text }, 'input');
  if (!resolved.ok) throw problem('invalid-values', resolved);
  return secretsOf(state).seal(resolved.value);
}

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
    [...walkStages(state.plan.stages)].some((each) => each.path === planned)
  )
    return;
  const { status, stop } = knownStage(state, path);
  if (status !== 'pending' && status !== 'running' && !stop)
    throw problem('already-finished', { run: state.id, stage: path });
}
