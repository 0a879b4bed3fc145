// Offers `pawl mcp` to VS Code's own agent: one server for each folder that has a pipeline.
import * as vscode from 'vscode';
import type { Context } from '../context';

interface Definition {
  cwd?: vscode.Uri;
}

/** What VS Code 1.101 added. The extension also runs in 1.100, and is built with that release's types. */
interface McpApi {
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => Definition;
  lm: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): Definition[];
      },
    ): vscode.Disposable;
  };
}

export function registerMcp({ extension, pipelines }: Context): vscode.Disposable[] {
  const api = vscode as unknown as McpApi;
  if (!api.lm.registerMcpServerDefinitionProvider) return [];

  const folders = (): vscode.WorkspaceFolder[] => {
    if (!vscode.workspace.isTrusted) return [];
    const owners = pipelines.all.map(({ uri }) => vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri)));
    return [...new Set(owners)].filter((folder) => folder !== undefined);
  };
  // VS Code tells an extension's servers apart by their labels, and two folders may have one name.
  const label = ({ name, index }: vscode.WorkspaceFolder): string => {
    const all = vscode.workspace.workspaceFolders ?? [];
    if (all.length === 1) return 'Pawl';
    const repeated = all.slice(0, index).some((other) => other.name === name);
    return `Pawl (${name}${repeated ? ` ${index + 1}` : ''})`;
  };
  const definition = (folder: vscode.WorkspaceFolder): Definition => {
    const server = new api.McpStdioServerDefinition(
      label(folder),
      process.execPath,
      [extension.asAbsolutePath('dist/cli.js'), 'mcp'],
      { ELECTRON_RUN_AS_NODE: '1' },
      extension.extension.packageJSON.version,
    );
    server.cwd = folder.uri;
    return server;
  };

  const changes = new vscode.EventEmitter<void>();
  let offered = '';
  // Pipelines change with every event of a run, which is no news for VS Code's list of servers.
  const refresh = (): void => {
    const now = JSON.stringify(folders().map((folder) => [label(folder), folder.uri.fsPath]));
    if (now !== offered) changes.fire();
    offered = now;
  };
  return [
    changes,
    pipelines.onDidChange(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    api.lm.registerMcpServerDefinitionProvider('pawl', {
      onDidChangeMcpServerDefinitions: changes.event,
      provideMcpServerDefinitions: () => folders().map(definition),
    }),
  ];
}
