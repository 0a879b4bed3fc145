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

/** The view's own buttons are given whichever row has the focus, if any. */
function isInViewTitle(id: string): boolean {
  const menus: Record<string, { command: string }[]> =
    vscode.extensions.getExtension('pawl.pawl')?.packageJSON.contributes.menus;
  return menus['view/title']?.some(({ command }) => command === id) ?? false;
}

/** Registers a command that shows its own errors. Unless `harmless`, it needs a trusted workspace. */
export function register<Target>(
  id: string,
  command: (target?: Target) => unknown,
  { harmless = false } = {},
): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (...args: (Target | Row | undefined)[]) => {
    const [given] = args;
    // From a menu of the Runs view, the argument is the row.
    const target = given instanceof Row ? (given.targets[id] as Target | undefined) : given;
    // During a refresh VS Code finds no row for a click. As from the palette, the command might take another run.
    if (args.length > 0 && !target && !isInViewTitle(id))
      return void vscode.window.setStatusBarMessage(
        '$(warning) That row has just changed, so nothing was done. Try again.',
        4000,
      );
    try {
      if (harmless || isTrusted()) await command(target);
    } catch (error) {
      notify('error', error instanceof Error ? error.message : String(error));
    }
  });
}
