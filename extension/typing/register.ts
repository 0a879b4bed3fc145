// What Enter does in a pipeline. It holds only while one is in the active editor, so other YAML files are left alone.
import * as vscode from 'vscode';
import type { Context } from '../context';
import { EnterKey } from './enter-key';
import { ON_ENTER_RULES } from './indent';

export function registerTyping({ server, pipelines }: Context): vscode.Disposable[] {
  const enter = new EnterKey();
  let active: { document: vscode.TextDocument; rules: vscode.Disposable } | undefined;

  async function follow(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const uri = document?.uri.scheme === 'file' ? document.uri.toString() : undefined;
    // Asking would start the server, which a workspace without a pipeline does not need.
    const isPipeline =
      uri !== undefined && server.isRunning && (await server.ask('pawl/isPipeline', { uri }));
    if (document !== vscode.window.activeTextEditor?.document) return;
    const wanted = isPipeline ? document : undefined;
    if (wanted === active?.document) return;
    active?.rules.dispose();
    active = wanted && {
      document: wanted,
      rules: vscode.languages.setLanguageConfiguration(wanted.languageId, { onEnterRules: ON_ENTER_RULES }),
    };
    await enter.release();
  }

  server.beforeSuggesting = async (suggestions) => {
    if (suggestions.document !== active?.document) await follow();
    await (suggestions.document === active?.document ? enter.beforeShowing(suggestions) : enter.release());
  };

  return [
    vscode.window.onDidChangeActiveTextEditor(follow),
    pipelines.onDidChange(follow),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document === active?.document && contentChanges.length > 0) void enter.setChoosing(false);
    }),
    vscode.commands.registerCommand('pawl.moveInSuggestions', async (move: string) => {
      await enter.setChoosing(true);
      await vscode.commands.executeCommand(move);
    }),
    new vscode.Disposable(() => active?.rules.dispose()),
  ];
}
