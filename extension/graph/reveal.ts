import * as vscode from 'vscode';
import type { StageView } from '../../server/protocol';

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
  const showing = vscode.window.visibleTextEditors.find(
    ({ document }) => String(document.uri) === String(uri),
  );
  const other = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn !== graph);
  const { start } = rangeOf(place);
  await vscode.window.showTextDocument(uri, {
    viewColumn: showing?.viewColumn ?? other?.viewColumn ?? vscode.ViewColumn.Beside,
    selection: new vscode.Range(start, start),
  });
}
