import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Requests } from '../../server/protocol';
import { storedUri } from './stored-files';

export type Changes = Requests['pawl/changes']['result'];

/** Opens the diff editor, in a tab whose label starts with `title`. */
export async function showChanges(title: string, dir: string, { from, to, changes }: Changes): Promise<void> {
  const files = changes.map(({ path, kind }) => ({
    path,
    before: kind === 'added' ? undefined : storedUri(dir, from, path),
    after: kind === 'deleted' ? undefined : storedUri(dir, to, path),
  }));
  const [only] = files;
  if (only && files.length === 1) {
    const empty = storedUri(dir, null, only.path);
    const label = `${title} ${posix.basename(only.path)}`;
    await vscode.commands.executeCommand('vscode.diff', only.before ?? empty, only.after ?? empty, label, {
      preview: false,
    });
  } else {
    const rows = files.map(({ before, after }) => [after ?? before, before, after]);
    await vscode.commands.executeCommand('vscode.changes', title, rows);
  }
}
