// What this store last knew of a run in its remote. It is a hint: the remote has the say, and a lost note costs a fetch.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Location } from '../../core/event-fields';
import { rename } from '../../system/files';
import { isView } from '../layout';

export interface RemoteNote {
  /** The latest push, which is null before the first. */
  push: { commit: string; machine: string; time: number } | null;
  /** Why the latest try to push failed. */
  problem: string | null;
  view?: View;
}

export interface View {
  remote: string;
  running: boolean;
  /** Where the run would be in this clone, and the top of that clone. */
  location: Location;
  top: string;
  /** The commits of the decisions that were added to its journal. */
  decisions: string[];
}

export function noteFile(runDir: string): string {
  return join(runDir, 'remote.json');
}

export function readRemoteNote(runDir: string): RemoteNote | undefined {
  if (!existsSync(noteFile(runDir))) return undefined;
  try {
    return JSON.parse(readFileSync(noteFile(runDir), 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function writeRemoteNote(runDir: string, note: RemoteNote): void {
  writeFileSync(`${noteFile(runDir)}.new`, JSON.stringify(note), { flush: true });
  rename(`${noteFile(runDir)}.new`, noteFile(runDir));
}

/** Undefined for a run of this store's own. */
export function readView(dir: string): View | undefined {
  return isView(dir) ? readRemoteNote(dir)?.view : undefined;
}
