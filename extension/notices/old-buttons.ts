// A notification cannot be taken back, so its button first looks whether the run is still as it was.
import * as vscode from 'vscode';
import type { RequestTarget, RunTarget, Standing } from '../../server/protocol';
import type { Context } from '../context';
import { PRESS, type Press, SHOW_RUNS } from '../outcome';
import { notify } from '../prompts';
import { register } from '../register-command';

/** The commands that would act on a run in another state than their notification told of. */
const CHANGING: string[] = ['pawl.resume', 'pawl.redo', 'pawl.redoFailed', 'pawl.rewind', 'pawl.cancel'];

export function registerOldButtons({ server }: Context): vscode.Disposable[] {
  async function press(pressed?: Press): Promise<void> {
    if (!pressed) return;
    const { command, target } = pressed;
    const { id, name } = target.run;
    const standing = await server.ask('pawl/standing', target);
    if (!standing) return notify('warning', `Run ${id} of ${name} is gone or damaged, so nothing was done.`);
    if (!hasMovedOn(standing, pressed)) return vscode.commands.executeCommand<void>(command, target);
    notify(
      'warning',
      `Run ${id} of ${name} has moved on since that notification, so nothing was done. Now: ${standing.label}.`,
      SHOW_RUNS,
    );
  }
  return [register(PRESS, press)];
}

function hasMovedOn({ summary, takenUp }: Standing, { command, target, shown }: Press): boolean {
  if (isOnRequest(target)) return !summary.waiting.some(({ id }) => id === target.request.id);
  return CHANGING.includes(command) && takenUp > shown;
}

function isOnRequest(target: RunTarget): target is RequestTarget {
  return 'request' in target;
}
