import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Change, Requests } from '../../server/protocol';
import { choose } from '../prompts';
import { storedUri } from './stored-files';

type Changes = Requests['pawl/changes']['result'];

/** The most files for the multi-file diff editor, which reads them all before it shows one. */
const MOST_AT_ONCE = 300;

/** Opens the diff editor, in a tab whose label starts with `title`. */
export async function showChanges(title: string, dir: string, { from, to, changes }: Changes): Promise<void> {
  const trees = ({ kind }: Change): (string | null)[] => [
    kind === 'added' ? null : from,
    kind === 'deleted' ? null : to,
  ];

  if (changes.length > 1 && changes.length <= MOST_AT_ONCE) {
    const rows = changes.map((change) => {
      const [before, after] = trees(change).map((tree) =>
        tree ? storedUri({ dir, tree, path: change.path, amongOthers: true }) : undefined,
      );
      return [after ?? before, before, after];
    });
    await vscode.commands.executeCommand('vscode.changes', title, rows);
    // A preview tab would be replaced by the next file that is opened.
    return vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  const choices = changes.map((value) => ({ value, label: value.path, description: value.kind }));
  const change =
    changes.length === 1
      ? changes[0]
      : await choose(title, `Choose one of the ${changes.length} changed files`, choices);
  if (!change) return;
  const { path } = change;
  const sides = trees(change).map((tree) => storedUri({ dir, tree, path }));
  await vscode.commands.executeCommand('vscode.diff', ...sides, `${title} ${posix.basename(path)}`, {
    preview: false,
  });
}
