import * as vscode from 'vscode';
import { Cli } from './cli';
import { registerCommands } from './commands';
import { isPipeline } from './pipelines';
import { Server } from './server';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const started = new Server(context.asAbsolutePath('dist/server.js'));
  server = started;
  const cli = new Cli(context.asAbsolutePath('dist/cli.js'), context.logUri.fsPath);
  const output = vscode.window.createOutputChannel('Pawl');

  // Any YAML file activates the extension, but only a pipeline is worth a server.
  const serve = (document: vscode.TextDocument): void => {
    if (isPipeline(document)) void started.start();
  };
  vscode.workspace.textDocuments.forEach(serve);

  context.subscriptions.push(
    output,
    vscode.workspace.onDidOpenTextDocument(serve),
    vscode.workspace.onDidGrantWorkspaceTrust(() => started.grantTrust()),
    ...registerCommands({ server: started, cli, output }),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
