// Checkpoints inside a stage: steps, saved state and answers.
import type { Json } from '../../../compiler/plan';
import type { InnerCheckpoint } from '../events';
import { patched } from '../json-patch';
import {
  type Attempt,
  attemptOf,
  type Progress,
  type SavedProgress,
  type StageState,
  type State,
} from '../state';
import { deriveKey, hasStarted } from './once-effects';

export function savedProgressOf(attempt: Attempt): SavedProgress {
  attempt.savedProgress ??= { steps: new Map(), saved: null, answers: new Map(), written: '' };
  return attempt.savedProgress;
}

export function keepCheckpoint(
  progress: Progress,
  attempt: Attempt,
  { name, step, state, written, tools = [], before }: InnerCheckpoint,
): void {
  const inner = savedProgressOf(attempt);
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
export function nextForStep(
  state: State,
  node: StageState,
  id: string,
  once: boolean,
): 'run' | 'doubt' | { value: Json } {
  const { savedProgress, redo } = attemptOf(node);
  const { results } = state.progress;
  const value = results.has(id) ? results.get(id) : savedProgress?.steps.get(id);
  if (value !== undefined) return { value };
  return once && hasStarted(state, id) && !redo.includes(id) ? 'doubt' : 'run';
}
