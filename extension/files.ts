// Which files the setting `pawl.files` takes for pipelines.
import * as vscode from 'vscode';
import { notify } from './prompts';

const SETTING = 'pawl.files';
/** The store is in `.git`, and its worktrees hold copies of the workspace. */
export const EXCLUDED = '**/{node_modules,.git}/**';

function patterns(scope?: vscode.Uri): string[] {
  const value = vscode.workspace.getConfiguration(undefined, scope).get<unknown>(SETTING);
  // VS Code's globs match nothing if they begin with `./`.
  return [value]
    .flat()
    .flatMap((pattern) => (typeof pattern === 'string' ? pattern.replace(/^\.\//, '') : []));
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
  /** Pipelines that are open in an editor, but not found in the workspace. */
  private onlyOpen = new Set<string>();

  constructor(private readonly changed: () => void) {
    const restart = (): void => {
      this.watch();
      changed();
    };
    // A folder that is moved or removed gives one event, for itself, which no pattern matches.
    const removals = vscode.workspace.createFileSystemWatcher('**', true, true, false);
    this.subscriptions = [
      removals,
      removals.onDidDelete((uri) => [...this.found].some((file) => file.startsWith(`${uri}/`)) && changed()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.onlyOpen.has(String(uri)) && changed()),
      vscode.workspace.onDidChangeWorkspaceFolders(restart),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && restart()),
      vscode.workspace.onDidOpenTextDocument(
        (document) => isChosen(document) && !this.found.has(String(document.uri)) && changed(),
      ),
    ];
    this.watch();
  }

  /** The URIs of the workspace's pipelines, and of any that are open from elsewhere. */
  async find(): Promise<string[]> {
    const onDisk = await Promise.all(
      inFolders().map((pattern) => vscode.workspace.findFiles(pattern, EXCLUDED)),
    );
    const files = new Set(onDisk.flat().map(String));
    const open = vscode.workspace.textDocuments.filter(isChosen).map(({ uri }) => String(uri));
    this.onlyOpen = new Set(open.filter((uri) => !files.has(uri)));
    this.found = new Set([...files, ...open]);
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

/** Saves all files, and returns one that is still unsaved, if any. */
async function saveAll(): Promise<vscode.TextDocument | undefined> {
  await vscode.workspace.saveAll(false);
  return vscode.workspace.textDocuments.find(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
}

/** Stages read the disk, so every edited file is saved first. False if one could not be. */
export async function saveEdits(): Promise<boolean> {
  // Tried twice: VS Code starts its own save as tests begin, which can cut the first one short.
  const unsaved = (await saveAll()) && (await saveAll());
  if (unsaved)
    notify(
      'error',
      `${vscode.workspace.asRelativePath(unsaved.uri)} could not be saved. Save it, then try again.`,
    );
  return !unsaved;
}
