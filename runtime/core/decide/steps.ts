// Checkpoints inside a stage: steps, saved state and answers.
import type { Json } from '../../../compiler/plan';
import type { InnerCheckpoint } from '../events';
import { patched } from '../json-patch';
import { type Attempt, attemptOf, type Inner, type Progress, type StageState, type State } from '../state';
import { deriveKey, hasStarted } from './once-effects';

export function innerOf(attempt: Attempt): Inner {
  attempt.inner ??= { steps: new Map(), saved: null, answers: new Map(), written: '' };
  return attempt.inner;
}

export function keepCheckpoint(
  progress: Progress,
  attempt: Attempt,
  { name, step, state, written, tools = [], before }: InnerCheckpoint,
): void {
  const inner = innerOf(attempt);
  if (step) (step.once ? progress.results : inner.steps).set(step.id, step.value);
  if (state) inner.saved = { state: patched(inner.saved?.state, state), position: name };
  attempt.conversation?.finished.push(...tools);
  if (attempt.conversation && before) attempt.conversation.paused = before;
  if (written !== undefined) inner.written = written;
}

/** A step is known by its name and its action, never by its order. */
export function stepId(node: StageState, name: string, action: Json): string {
  return `${node.identity}#${deriveKey([name, action])}`;
}

/** What becomes of a step that the work has come to. A value is the result to replay. */
export function courseOfStep(
  state: State,
  node: StageState,
  id: string,
  once: boolean,
): 'run' | 'doubt' | { value: Json } {
  const { inner, redo } = attemptOf(node);
  const { results } = state.progress;
  const value = results.has(id) ? results.get(id) : inner?.steps.get(id);
  if (value !== undefined) return { value };
  return once && hasStarted(state, id) && !redo.includes(id) ? 'doubt' : 'run';
}
