import * as vscode from 'vscode';
import { notify } from './prompts';
import { Row } from './tree/row';

/** Tells the person, if the workspace is not trusted. */
export function isTrusted(): boolean {
  if (vscode.workspace.isTrusted) return true;
  notify('warning', 'A pipeline runs commands, so Pawl needs you to trust this workspace first.', {
    'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
  });
  return false;
}

/** A command that reports its own failure. Unless it is `harmless`, it does nothing in an untrusted workspace. */
export function register<Target>(
  id: string,
  command: (target?: Target) => unknown,
  { harmless = false } = {},
): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (given?: Target | Row) => {
    // A menu of the Runs view gives its row.
    const target = given instanceof Row ? (given.targets[id] as Target | undefined) : given;
    try {
      if (harmless || isTrusted()) await command(target);
    } catch (error) {
      notify('error', error instanceof Error ? error.message : String(error));
    }
  });
}
