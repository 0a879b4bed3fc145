import * as vscode from 'vscode';
import type { StageView, Targets } from '../server/protocol';

type StageLocation = StageView['location'];

export function rangeOf({ range: { start, end } }: StageLocation): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Shows a location in the column where its file is visible, or else in any but the graph's. */
export async function revealBeside(
  place: StageLocation,
  graph: vscode.ViewColumn | undefined,
): Promise<void> {
  const uri = vscode.Uri.parse(place.uri);

  const other = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn !== graph);
  const { start } = rangeOf(place);
  await vscode.window.showTextDocument(uri, {
    viewColumn: columnShowing(uri) ?? other?.viewColumn ?? vscode.ViewColumn.Beside,
    selection: new vscode.Range(start, start),
  });
}

function columnShowing(uri: vscode.Uri): vscode.ViewColumn | undefined {
  const editors = vscode.window.visibleTextEditors;
  return editors.find(({ document }) => String(document.uri) === String(uri))?.viewColumn;
}

export async function reveal(location?: Targets['pawl.reveal']): Promise<void> {
  if (!location) return;

  const uri = vscode.Uri.parse(location.uri);
  // Reuse the column in which the file is visible, so as not to cover what was clicked.

  await vscode.window.showTextDocument(uri, {
    viewColumn: columnShowing(uri),
    selection: rangeOf(location),
  });
}
