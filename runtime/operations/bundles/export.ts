// Writes a run, with its logs, artifacts and checkpoints, to one file.

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ObjectStore } from '../../git/plumbing/object-store';
import { writePack } from '../../git/plumbing/packs';
import { whileLocked, withRecorder } from '../../owner/run-lock';
import { findWorkspace } from '../../owner/workspace-lock';
import { Fold } from '../../reading/fold';
import { checkStillThere } from '../../reading/runs';
import { manifestOf } from '../../store/bundle/manifest';
import { BundleWriter } from '../../store/bundle/writer';
import { storeOfRun } from '../../store/layout';
import { holding, lockFilesShared } from '../../store/lock';
import { type Portable, portableCheckpoints } from '../../store/portable-checkpoints';
import { idsNamedBy } from '../../store/referenced-objects';
import { resolveLocation } from '../../store/run-location';
import { inheritEffects } from '../inherited-effects';
import { clearLeftovers } from '../leftovers';

export interface Exported {
  id: string;
  file: string;
  bytes: number;
  /** The ignored files that its checkpoints lack. */
  leftOut: string[];
}

export function exportRun(dir: string, destination: string): Promise<Exported> {
  const file = resolve(destination);
  return whileLocked(dir, async () => {
    checkStillThere(dir);
    await addInheritedEffects(dir);
    const fold = new Fold(dir);
    const { state, reader } = fold;
    await clearLeftovers(state);
    findWorkspace(resolveLocation(dir, state.location).workspace);
    const write = async (checkpoints?: Portable): Promise<Exported> => {
      const fill = async (bundle: BundleWriter): Promise<void> => {
        bundle.addRun(dir, reader.cursor.offset);
        if (!checkpoints) return;
        await writePack(checkpoints.objects, checkpoints.trees, async (pack) => {
          for await (const bytes of pack) bundle.bytes(bytes);
        });
      };
      await BundleWriter.write(file, await manifestOf(state), fill, checkpoints?.leftOut);
      return { id: state.id, file, bytes: statSync(file).size, leftOut: checkpoints?.leftOut?.paths ?? [] };
    };
    if (!state.coverage) return write();
    const lock = await lockFilesShared(storeOfRun(dir));
    return holding(lock, async () => {
      const objects = await ObjectStore.open(storeOfRun(dir), storeOfRun(dir), [lock.fd]);
      return write(await portableCheckpoints(objects, fold, idsNamedBy(dir)));
    });
  });
}

/** Where the bundle is loaded, nothing else can tell what the run's family has done. */
function addInheritedEffects(dir: string): Promise<void> {
  return withRecorder(dir, undefined, async (recorder) => {
    const { length } = recorder.state;
    inheritEffects(recorder);
    if (recorder.state.length > length) recorder.flush();
  });
}
