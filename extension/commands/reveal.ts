import * as vscode from 'vscode';
import type { Targets } from '../../server/protocol';

export async function reveal(location?: Targets['pawl.reveal']): Promise<void> {
  if (!location) return;
  const { start, end } = location.range;
  const uri = vscode.Uri.parse(location.uri);
  // Reuse the column in which the file is visible, so as not to cover what was clicked.
  const shown = vscode.window.visibleTextEditors.find(({ document }) => String(document.uri) === String(uri));
  await vscode.window.showTextDocument(uri, {
    viewColumn: shown?.viewColumn,
    selection: new vscode.Range(start.line, start.character, end.line, end.character),
  });
}
