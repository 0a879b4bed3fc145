// Which files the setting `pawl.files` takes for pipelines.
import * as vscode from 'vscode';
import { notify } from './prompts';

const SETTING = 'pawl.files';

function patterns(scope?: vscode.Uri): string[] {
  const value = vscode.workspace.getConfiguration(undefined, scope).get<unknown>(SETTING);
  return [value].flat().filter((pattern) => typeof pattern === 'string');
}

function inFolders(): vscode.RelativePattern[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap((folder) =>
    patterns(folder.uri).map((pattern) => new vscode.RelativePattern(folder, pattern)),
  );
}

function isChosen(document: vscode.TextDocument): boolean {
  const folder = vscode.workspace.getWorkspaceFolder(document.uri);
  return patterns(document.uri).some(
    (glob) =>
      vscode.languages.match(
        { scheme: 'file', pattern: folder ? new vscode.RelativePattern(folder, glob) : glob },
        document,
      ) > 0,
  );
}

export class PipelineFiles implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable[];
  private watchers: vscode.Disposable[] = [];
  private found = new Set<string>();

  constructor(private readonly changed: () => void) {
    const restart = (): void => {
      this.watch();
      changed();
    };
    this.subscriptions = [
      vscode.workspace.onDidChangeWorkspaceFolders(restart),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && restart()),
      vscode.workspace.onDidOpenTextDocument(
        (document) => isChosen(document) && !this.found.has(String(document.uri)) && changed(),
      ),
    ];
    this.watch();
  }

  /** Those of the workspace, and any that are open from elsewhere. */
  async find(): Promise<string[]> {
    const onDisk = await Promise.all(
      inFolders().map((pattern) => vscode.workspace.findFiles(pattern, '**/node_modules/**')),
    );
    const open = vscode.workspace.textDocuments.filter(isChosen).map(({ uri }) => uri);
    this.found = new Set([...onDisk.flat(), ...open].map(String));
    return [...this.found];
  }

  dispose(): void {
    for (const each of [...this.subscriptions, ...this.watchers]) each.dispose();
  }

  private watch(): void {
    for (const watcher of this.watchers) watcher.dispose();
    this.watchers = inFolders().map((pattern) => {
      const watcher = vscode.workspace.createFileSystemWatcher(pattern, false, true, false);
      watcher.onDidCreate(this.changed);
      watcher.onDidDelete(this.changed);
      return watcher;
    });
  }
}

/** Stages read the disk, so every edited file is saved first. False if one could not be. */
export async function saveEdits(): Promise<boolean> {
  await vscode.workspace.saveAll(false);
  const unsaved = vscode.workspace.textDocuments.find(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
  if (unsaved)
    notify(
      'error',
      `${vscode.workspace.asRelativePath(unsaved.uri)} could not be saved. Save it, then try again.`,
    );
  return !unsaved;
}
