// Puts Merge Branch in the title of the tab that shows all of a run's changes.
import * as vscode from 'vscode';
import type { RunTarget } from '../../server/protocol';
import { changesTitle } from '../commands/looking';
import type { Context } from '../context';
import { register } from '../register-command';

export function registerChangesTab({ pipelines }: Context): vscode.Disposable[] {
  const { tabGroups } = vscode.window;

  /** VS Code exposes only a tab's title. */
  function inView(): RunTarget | undefined {
    const title = tabGroups.activeTabGroup.activeTab?.label;
    return pipelines.all
      .flatMap(({ runs }) => runs.flatMap(({ actions }) => actions))
      .find(({ command, target }) => command === 'pawl.merge' && title?.startsWith(changesTitle(target)))
      ?.target;
  }

  const offer = (): unknown =>
    vscode.commands.executeCommand('setContext', 'pawl.mergeable', inView() !== undefined);
  return [
    register('pawl.changes.merge', () => vscode.commands.executeCommand('pawl.merge', inView())),
    pipelines.onDidChange(offer),
    tabGroups.onDidChangeTabs(offer),
    tabGroups.onDidChangeTabGroups(offer),
  ];
}
