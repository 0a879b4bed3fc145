import * as vscode from 'vscode';
import { choose, notify } from './prompts';

/** The only folder of the workspace, or the one that the person chooses. */
export async function pickFolder(title: string): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0)
    notify('info', "Open your project's folder first.", {
      'Open Folder': () => vscode.commands.executeCommand('vscode.openFolder'),
    });
  if (folders.length <= 1) return folders[0]?.uri.fsPath;
  const choices = folders.map(({ name, uri }) => ({
    value: uri.fsPath,
    label: name,
    description: uri.fsPath,
  }));
  return choose(title, 'Choose a folder', choices);
}
