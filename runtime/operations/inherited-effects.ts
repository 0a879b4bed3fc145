// A `once` effect counts for a whole family: a run, its forks and theirs, whichever of them started it.

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Span } from '../core/event-fields';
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

interface RelativeEffects {
  started: string[];
  /** What those that finished did to the files, which comes along with their results. */
  files?: Record<string, Span>;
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
  const inherit = (run: string, { started, files = {} }: RelativeEffects): void => {
    // One that was inherited while it was under way has its files only now.
    const isNews = (effect: string, known = state.effects.get(effect)): boolean =>
      !known || (known.run !== undefined && !known.files && effect in files);
    const effects = started.filter((effect) => effect !== ANY_EFFECT && isNews(effect));
    const theirs = Object.entries(files).filter(([effect]) => effects.includes(effect));
    const changed = theirs.length > 0 && { files: Object.fromEntries(theirs) };
    if (effects.length > 0) recorder.record({ type: 'effects-inherited', effects, run, ...changed });
    if (started.includes(ANY_EFFECT) && !state.repaired) recorder.record({ type: 'journal-repaired' });
  };
  for (const id of ids) {
    const dir = join(dirname(state.dir), id);
    if (id !== state.id && (state.ancestors.includes(id) || markOf(disk, dir) === state.mark))
      inherit(id, effectsIn(disk, dir, state.mark));
  }
  // These come last, since `gc` makes them before it removes a journal.
  for (const { effect, run, seed } of claims.all()) {
    if (seed !== state.seed) inherit(run, { started: [effect] });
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

function effectsIn(disk: Disk, dir: string, mark: string): RelativeEffects {
  try {
    const { state } = new Fold(dir, disk);
    // Another run may have been given the id of an ancestor that was removed.
    if (state.mark !== mark) return { started: [] };
    const spans = [...state.effects].flatMap(([effect, { files }]) =>
      files?.from && files.to ? [[effect, { from: files.from, to: files.to }]] : [],
    );
    return { started: startedEffects(state), files: Object.fromEntries(spans) };
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    // Damage may hide the start of any effect.
    return { started: existsSync(dir) ? [ANY_EFFECT] : [] };
  }
}
