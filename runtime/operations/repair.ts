// Takes a damaged run back to its last sound record.
import { basename } from 'node:path';
import { problem } from '../errors';
import { afterLastOwner, whileLocked } from '../owner/run-lock';
import { Fold } from '../reading/fold';
import { summarize } from '../reading/summarize';
import { endSurvivors } from '../runner/processes/survivors';
import { cutJournal } from '../store/cut-journal';
import { type Disk, localDisk } from '../store/disk';
import { Damage } from '../store/journal-reader';
import { journalFile } from '../store/layout';
import type { RunSummary } from '../summary';

export interface Repair {
  run: RunSummary;
  /** The first line that was cut off, and the folder that keeps the journal as it was. Null for a sound run. */
  cut: { line: number; copy: string } | null;
}

export function repairRun(dir: string): Promise<Repair> {
  return whileLocked(dir, async () => {
    const damage = findDamage(dir);
    const cut = damage ? await cutAt(dir, damage) : null;
    return { run: summarize(new Fold(dir).state, 'interrupted'), cut };
  });
}

function findDamage(dir: string): Damage | undefined {
  try {
    new Fold(dir);
    return undefined;
  } catch (error) {
    if (error instanceof Damage) return error;
    throw error;
  }
}

async function cutAt(dir: string, { sound, message }: Damage): Promise<Repair['cut']> {
  if (sound.lines === 0) throw problem('beyond-repair', { run: basename(dir), damage: message });
  // The last owner's processes would go on writing in the folders that are set aside.
  await endSurvivors(dir);
  const shortened: Disk = {
    ...localDisk,
    read: (path, offset) =>
      localDisk.read(path, offset, path === journalFile(dir) ? sound.offset : undefined),
  };
  const { state } = new Fold(dir, shortened);
  const copy = cutJournal(dir, sound, state.length, afterLastOwner(state, { type: 'journal-repaired' }));
  return { line: sound.lines + 1, copy };
}
