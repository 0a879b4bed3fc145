import * as vscode from 'vscode';
import { registerChangesTab } from './branch/changes-tab';
import { registerReview } from './changes/review';
import { registerStoredFiles } from './changes/stored-files';
import { Cli } from './cli';
import { registerCommands } from './commands';
import type { Context } from './context';
import { registerGraph } from './graph/panel';
import { Logs } from './logs';
import { registerMcp } from './mcp/register';
import { registerEndings } from './notices/endings';
import { registerOldButtons } from './notices/old-buttons';
import { Told } from './notices/told';
import { Pipelines } from './pipelines';
import { registerRemote } from './remote/register';
import { Remotes } from './remote/remotes';
import { remoteFlags } from './remote/setting';
import { registerRequests } from './requests';
import { registerRestores } from './restores/register';
import { Server } from './server';
import { registerStatus } from './status-bar';
import { registerTests } from './testing/register';
import { registerTree } from './tree/register';
import { registerTyping } from './typing/register';

const FEATURES = [
  registerCommands,
  registerTree,
  registerStatus,
  registerRequests,
  registerEndings,
  registerOldButtons,
  registerStoredFiles,
  registerReview,
  registerRestores,
  registerTests,
  registerGraph,
  registerMcp,
  registerTyping,
  registerRemote,
  registerChangesTab,
];

let server: Server | undefined;

export function activate(extension: vscode.ExtensionContext): void {
  server = new Server(extension.asAbsolutePath('dist/server.js'));
  const pipelines = new Pipelines(server);
  const cli = new Cli(extension.asAbsolutePath('dist/cli.js'), extension.logUri.fsPath);
  const context: Context = {
    extension,
    server,
    pipelines,
    cli,
    remotes: new Remotes(server, pipelines, cli),
    logs: new Logs(
      cli,
      server,
      pipelines,
      () => vscode.window.createOutputChannel('Pawl Logs', 'plaintext'),
      remoteFlags,
    ),
    told: new Told(extension.workspaceState),
    output: vscode.window.createOutputChannel('Pawl'),
  };
  extension.subscriptions.push(
    context.pipelines,
    context.output,
    context.logs,
    context.told,
    vscode.workspace.onDidGrantWorkspaceTrust(() => context.server.grantTrust()),
    ...FEATURES.flatMap((register) => register(context)),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
