// What a command needs first, if its run is on another machine.
import type { RunTarget } from '../../server/protocol';
import { showDialog } from '../prompts';

const DECISIONS = ['approve', 'reject', 'answer', 'resolve'];

export const FILES_COME_HERE =
  'Its files, as last pushed, replace those in this folder, unless it has a worktree of its own. ' +
  'You are asked before anything uncommitted is replaced.';

/** The flags to add. Undefined if the person backs out. */
export async function flagsToGoOn(command: string, { run }: RunTarget): Promise<string[] | undefined> {
  if (run.place?.kind !== 'remote') return [];
  if (DECISIONS.includes(command)) return ['--no-resume'];
  // For a run that is running, the question is whether to take it over.
  if (command !== 'resume' || run.status === 'running') return [];
  const detail = `It last worked ${run.place.short}. ${FILES_COME_HERE}`;
  return (await showDialog(`Resume run ${run.id} of ${run.name} here?`, detail, ['Resume Here']))
    ? []
    : undefined;
}
