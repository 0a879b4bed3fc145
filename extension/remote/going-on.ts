// What a command needs first, if its run is on another machine.
import type { RunTarget } from '../../server/protocol';
import { showDialog } from '../prompts';
import { formatTime } from '../text';

const DECISIONS = ['approve', 'reject', 'answer', 'resolve'];

const FILES_COME_HERE =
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

/** The question for each refusal that --take-over overrules, by its code. */
const TAKE_OVER: Record<string, { title: string; button: string; detail: (message: string) => string }> = {
  'running-elsewhere': {
    title: 'Take this run over?',
    button: 'Take Over',
    detail: (message) =>
      `${message.replace(/ at (\S+Z)\. If .*$/s, (_all, time) => ` at ${formatTime(time)}.`)} ` +
      `Pawl cannot tell whether it still is. If so, it stops there at its next push.\n\n${FILES_COME_HERE}`,
  },
  'not-in-remote': {
    title: 'Push this copy, and go on?',
    button: 'Push This Copy',
    detail: (message) => message,
  },
  'conflicting-decisions': {
    title: 'Drop the decision that was left in the remote?',
    button: 'Drop It',
    detail: (message) => message,
  },
};

/** Null if the flag would not help, and undefined if the person backs out. */
export function askToTakeOver(
  command: string,
  code: string,
  message: string,
): Thenable<{ owner: '--take-over' } | undefined> | null {
  const dialog = command === 'resume' || command === 'rewind' ? TAKE_OVER[code] : undefined;
  if (!dialog) return null;
  const asking = showDialog(dialog.title, dialog.detail(message), [dialog.button]);
  return asking.then((answer) => (answer ? { owner: '--take-over' } : undefined));
}
