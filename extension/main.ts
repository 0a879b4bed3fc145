import * as vscode from 'vscode';
import { Cli } from './cli';
import { registerCommands } from './commands';
import type { Context } from './context';
import { registerGraph } from './graph/register';
import { Pipelines } from './pipelines';
import { Server } from './server';
import { registerTests } from './testing/register';

let server: Server | undefined;

export function activate(extension: vscode.ExtensionContext): void {
  server = new Server(extension.asAbsolutePath('dist/server.js'));
  const context: Context = {
    extension,
    server,
    pipelines: new Pipelines(server),
    cli: new Cli(extension.asAbsolutePath('dist/cli.js'), extension.logUri.fsPath),
    output: vscode.window.createOutputChannel('Pawl'),
  };
  extension.subscriptions.push(
    context.pipelines,
    context.output,
    vscode.workspace.onDidGrantWorkspaceTrust(() => context.server.grantTrust()),
    ...[registerCommands, registerTests, registerGraph].flatMap((register) => register(context)),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
