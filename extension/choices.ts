// Where the command line refuses for want of a flag, the editor offers the choice.
import { decide } from './prompts';

export interface Choices {
  files?: '--keep-files' | '--restore';
  plan?: '--accept-changes' | '--pinned';
  tasks?: '--all';
}

const OLD_PLAN: Record<string, Choices> = { 'Keep the Old Plan': { plan: '--pinned' } };

/** By the refusal's code. */
const DIALOGS: Record<string, { title: string; buttons: Record<string, Choices> }> = {
  'files-changed': {
    title: 'Go on with which files?',
    buttons: { 'Keep My Files': { files: '--keep-files' }, 'Restore the Checkpoint': { files: '--restore' } },
  },
  'plan-changed': {
    title: 'Go on with which pipeline?',
    buttons: { 'Use the New Pipeline': { plan: '--accept-changes' }, ...OLD_PLAN },
  },
  'pipeline-broken': { title: 'Go on with the plan that the run has?', buttons: OLD_PLAN },
  'plan-unfit': { title: 'Go on with the plan that the run has?', buttons: OLD_PLAN },
  'all-ticked': {
    title: 'Import the tasks that are done?',
    buttons: { 'Import Them All': { tasks: '--all' } },
  },
};

/** Null if no flag would help. Otherwise what the person chose, unless they backed out. */
export function settle(code: string, message: string): Thenable<Choices | undefined> | null {
  const dialog = DIALOGS[code];
  if (!dialog) return null;
  const { title, buttons } = dialog;
  return decide(title, message, Object.keys(buttons)).then((button) =>
    button ? buttons[button] : undefined,
  );
}
