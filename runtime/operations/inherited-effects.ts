// A `once` effect counts for a whole family: a run, its forks and theirs, whichever of them started it.

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sealMarkOf } from '../core/render/idempotency-key';
import type { State } from '../core/state';
import { PawlError } from '../errors';
import type { Recorder } from '../owner/recorder';
import { Fold } from '../reading/fold';
import { runIds } from '../reading/runs';
import { type Disk, localDisk } from '../store/disk';
import { ANY_EFFECT, EffectClaims } from '../store/effect-claims';
import { readFirstEvent } from '../store/journal-reader';
import { storeOfRun } from '../store/layout';

/** Where the other runs are found. A simulation gives its own. */
interface Relatives {
  disk: Disk;
  ids: string[];
  claims: Pick<EffectClaims, 'all'>;
}

function localRelatives(state: State): Relatives {
  const ids = runIds({ dir: storeOfRun(state.dir), home: null });
  return { disk: localDisk, ids, claims: new EffectClaims(state) };
}

/** Journals count as well as claims, since a run that was loaded, or that an older Pawl drove, has made none. */
export function inheritEffects(
  recorder: Recorder,
  { disk, ids, claims } = localRelatives(recorder.state),
): void {
  const { state } = recorder;
  const inherit = (run: string, started: string[]): void => {
    const effects = started.filter((effect) => effect !== ANY_EFFECT && !state.effects.has(effect));
    if (effects.length > 0) recorder.record({ type: 'effects-inherited', effects, run });
    if (started.includes(ANY_EFFECT) && !state.repaired) recorder.record({ type: 'journal-repaired' });
  };
  for (const id of ids) {
    const dir = join(dirname(state.dir), id);
    if (id !== state.id && (state.ancestors.includes(id) || markOf(disk, dir) === state.mark))
      inherit(id, effectsIn(disk, dir, state.mark));
  }
  // These come last, since `gc` makes them before it removes a journal.
  for (const { effect, run, seed } of claims.all()) {
    if (seed !== state.seed) inherit(run, [effect]);
  }
}

export function startedEffects({ effects, repaired }: State): string[] {
  return [...effects.keys(), ...(repaired ? [ANY_EFFECT] : [])];
}

/** A fork's first event is that of its family's first run. */
function markOf(disk: Disk, dir: string): string | undefined {
  try {
    return sealMarkOf(Object(readFirstEvent(disk, dir)).seed);
  } catch {
    // A run that cannot be read must not stop the others. Its claims still count.
    return undefined;
  }
}

function effectsIn(disk: Disk, dir: string, mark: string): string[] {
  try {
    const { state } = new Fold(dir, disk);
    // Another run may have been given the id of an ancestor that was removed.
    return state.mark === mark ? startedEffects(state) : [];
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    // Damage may hide the start of any effect.
    return existsSync(dir) ? [ANY_EFFECT] : [];
  }
}
