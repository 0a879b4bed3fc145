// What Enter does in a pipeline. It holds only while one is in the active editor, so other YAML files are left alone.
import * as vscode from 'vscode';
import type { Context } from '../context';
import { EnterKey } from './enter-key';
import { ON_ENTER_RULES } from './indent';

export function registerTyping({ server, pipelines }: Context): vscode.Disposable[] {
  const enter = new EnterKey();
  let active: { document: vscode.TextDocument; rules: vscode.Disposable } | undefined;

  /** A pipeline stays one while it is active, since half-typed text may look like another tool's. */
  async function follow(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document === active?.document) return;
    active?.rules.dispose();
    active = undefined;
    void enter.release();
    // Asking would start the server, which a workspace without a pipeline does not need.
    if (document?.uri.scheme !== 'file' || !server.isRunning) return;
    const isPipeline = await server.ask('pawl/isPipeline', { uri: document.uri.toString() });
    if (!isPipeline || document !== vscode.window.activeTextEditor?.document) return;
    active ??= {
      document,
      rules: vscode.languages.setLanguageConfiguration(document.languageId, { onEnterRules: ON_ENTER_RULES }),
    };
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
