// Connects the server to an editor. Features know nothing of the connection: each group has a file in wiring/.
import { join } from 'node:path';
import { type Connection, TextDocumentSyncKind, TextDocuments } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { entriesOf } from './disk-watch';
import { fileOf, uriOf } from './pipeline';
import type { InitializationOptions, Notifications } from './protocol';
import { Publisher } from './publisher';
import { Runs } from './runs/runs';
import { type Session, type Wiring, warn } from './session';
import { Shellcheck } from './shellcheck';
import { wireCompletion } from './wiring/completion';
import { wireNavigation } from './wiring/navigation';
import { wireRuns } from './wiring/runs';
import { wireViews } from './wiring/views';
import { Workspace } from './workspace';

const WIRINGS: Wiring[] = [wireCompletion, wireNavigation, wireRuns, wireViews];

export function serve(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace((files) => publisher.filesChanged(files));
  const runs = new Runs((files) => publisher.runsChanged(files));
  const shellcheck = new Shellcheck({
    found: () => publisher.findingsChanged(),
    failed: (message) => warn(session, message),
  });
  const session: Session = { connection, workspace, runs, shellcheck, client: {}, hasCommands: false };
  const publisher: Publisher = new Publisher(session);

  function onNotification<Method extends keyof Notifications>(
    method: Method,
    handler: (params: Notifications[Method]) => void,
  ): void {
    connection.onNotification(method, handler);
  }

  connection.onInitialize(({ capabilities, initializationOptions, workspaceFolders, rootUri }) => {
    const { trusted = true, listsPipelines = false }: InitializationOptions = initializationOptions ?? {};
    Object.assign(session, { client: capabilities, hasCommands: listsPipelines });
    runs.trusted = trusted;
    workspace.takesAnyYaml = !listsPipelines;
    const roots = (workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map(fileOf);
    if (!listsPipelines) connection.onInitialized(() => workspace.list(pipelinesUnder(roots).map(uriOf)));
    const textDocumentSync = { openClose: true, change: TextDocumentSyncKind.Incremental, save: true };
    return {
      serverInfo: { name: 'pawl' },
      capabilities: Object.assign({ textDocumentSync }, ...WIRINGS.map((wire) => wire(session))),
    };
  });

  documents.onDidChangeContent(({ document }) => workspace.put(document));
  documents.onDidSave(({ document }) => {
    const pipeline = workspace.pipeline(document.uri);
    if (pipeline) runs.relocate(pipeline);
  });
  documents.onDidClose(({ document }) => workspace.close(document.uri));
  onNotification('pawl/setPipelines', ({ uris }) => workspace.list(uris));
  onNotification('pawl/didMoveBranches', () => runs.branchesMoved());
  onNotification('pawl/didGrantTrust', () => {
    runs.trusted = true;
    publisher.runsChanged(workspace.all().map(({ file }) => file));
  });
  connection.onShutdown(() => shellcheck.check([]));

  documents.listen(connection);
  connection.listen();
}

// Finds a folder's pipelines, for an editor that does not list them.

const PIPELINE = /(^|\.)pipeline\.ya?ml$/;
/** A limit on the search, since an editor may have been started in a home folder. */
const MOST_FOLDERS = 2000;

function pipelinesUnder(roots: string[]): string[] {
  const folders = [...roots];
  const found: string[] = [];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() && PIPELINE.test(entry.name)) found.push(path);
      const passedOver = entry.name === 'node_modules' || entry.name.startsWith('.');
      if (entry.isDirectory() && !passedOver && folders.length < MOST_FOLDERS) folders.push(path);
    }
  }
  return found;
}
