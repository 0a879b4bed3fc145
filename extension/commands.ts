import * as vscode from 'vscode';
import type { Targets } from '../server/protocol';
import { answer } from './commands/answer';
import { approve } from './commands/approve';
import { cancel } from './commands/cancel';
import { logs } from './commands/logs';
import { reject } from './commands/reject';
import { resolve } from './commands/resolve';
import { resume } from './commands/resume';
import { run } from './commands/run';
import type { Context } from './context';
import { notify } from './prompts';

/** A lens or a notification gives a command its target. From the palette, it must find one. */
const COMMANDS: { [Id in keyof Targets]: (context: Context, target?: Targets[Id]) => Promise<void> } = {
  'pawl.run': run,
  'pawl.resume': resume,
  'pawl.approve': approve,
  'pawl.reject': reject,
  'pawl.answer': answer,
  'pawl.resolve': resolve,
  'pawl.cancel': cancel,
  'pawl.logs': logs,
};

export function registerCommands(context: Context): vscode.Disposable[] {
  return Object.entries(COMMANDS).map(([id, command]) =>
    vscode.commands.registerCommand(id, async (target) => {
      if (!vscode.workspace.isTrusted)
        return notify(
          'warning',
          'A pipeline runs commands, so Pawl needs you to trust this workspace first.',
          {
            'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
          },
        );
      try {
        await command(context, target);
      } catch (error) {
        notify('error', error instanceof Error ? error.message : String(error));
      }
    }),
  );
}
