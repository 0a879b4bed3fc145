// A `once` effect counts for a fork also when an ancestor starts it after the fork was made.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PawlError } from '../errors';
import type { Recorder } from '../owner/recorder';
import { Fold } from '../reading/fold';

export function inheritEffects(recorder: Recorder): void {
  const { state } = recorder;
  for (const id of state.ancestors) {
    const { started, unknown } = effectsOf(join(dirname(state.dir), id), state.mark);
    const effects = started.filter((effect) => !state.effects.has(effect));
    if (effects.length > 0) recorder.record({ type: 'effects-inherited', effects });
    if (unknown && !state.repaired) recorder.record({ type: 'journal-repaired' });
  }
}

/** `unknown` is set where damage may hide the start of any effect. */
function effectsOf(dir: string, mark: string): { started: string[]; unknown: boolean } {
  const none = { started: [], unknown: false };
  if (!existsSync(dir)) return none;
  try {
    const { state } = new Fold(dir);
    // Another run may have been given the id of an ancestor that was removed.
    return state.mark === mark ? { started: [...state.effects.keys()], unknown: state.repaired } : none;
  } catch (error) {
    if (error instanceof PawlError) return { started: [], unknown: true };
    throw error;
  }
}
