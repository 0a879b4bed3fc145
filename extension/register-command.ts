import * as vscode from 'vscode';
import { notify } from './prompts';
import { Row } from './tree/row';

/** Whether the workspace is trusted. If not, also tells the user. */
export function isTrusted(): boolean {
  if (vscode.workspace.isTrusted) return true;
  notify('warning', 'A pipeline runs commands, so Pawl needs you to trust this workspace first.', {
    'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
  });
  return false;
}

/** Registers a command that shows its own errors. Unless `harmless`, it needs a trusted workspace. */
export function register<Target>(
  id: string,
  command: (target?: Target) => unknown,
  { harmless = false } = {},
): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (given?: Target | Row) => {
    // From a menu of the Runs view, the argument is the row.
    const target = given instanceof Row ? (given.targets[id] as Target | undefined) : given;
    try {
      if (harmless || isTrusted()) await command(target);
    } catch (error) {
      notify('error', error instanceof Error ? error.message : String(error));
    }
  });
}
