// Connects the features to an editor. Nothing else in the server knows that there is a connection.
import { type Connection, TextDocumentSyncKind, TextDocuments } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { diagnostics } from './features/diagnostics';
import { checkField, pipelineInfo } from './features/inputs';
import { lenses } from './features/lenses';
import { offers } from './features/offers';
import { Pipelines } from './pipelines';
import type { InitializationOptions, Notifications, Requests } from './protocol';
import { Runs } from './runs/runs';

/** Edits that follow each other faster than this are checked once. */
const QUIET_MS = 60;

export function serve(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  const pipelines = new Pipelines((uri) => documents.get(uri));
  const checks = new Map<string, NodeJS.Timeout>();
  let canRefreshLenses = false;
  const runs = new Runs(refreshLenses);

  function refreshLenses(): void {
    if (canRefreshLenses) connection.sendRequest('workspace/codeLens/refresh').catch(report);
  }

  function report(error: unknown): void {
    connection.console.error(String(error));
  }

  function onRequest<Method extends keyof Requests>(
    method: Method,
    handler: (params: Requests[Method]['params']) => Requests[Method]['result'],
  ): void {
    connection.onRequest<unknown, void>(method, handler);
  }

  function check({ uri, version }: TextDocument): void {
    checks.delete(uri);
    connection.sendDiagnostics({ uri, version, diagnostics: diagnostics(pipelines.get(uri)) }).catch(report);
    // VS Code drops its own refresh if the focus leaves the editor soon after an edit.
    refreshLenses();
  }

  connection.onInitialize(({ capabilities, initializationOptions }) => {
    const options: InitializationOptions = initializationOptions ?? {};
    canRefreshLenses = capabilities.workspace?.codeLens?.refreshSupport === true;
    runs.trusted = options.trusted ?? true;
    return {
      serverInfo: { name: 'pawl' },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        codeLensProvider: {},
      },
    };
  });

  documents.onDidChangeContent(({ document }) => {
    clearTimeout(checks.get(document.uri));
    checks.set(document.uri, setTimeout(check, QUIET_MS, document));
  });
  documents.onDidSave(({ document }) => runs.relocate(pipelines.get(document.uri)));
  documents.onDidClose(({ document: { uri } }) => {
    clearTimeout(checks.get(uri));
    checks.delete(uri);
    pipelines.forget(uri);
    runs.forget(uri);
    connection.sendDiagnostics({ uri, diagnostics: [] }).catch(report);
  });

  connection.onCodeLens(({ textDocument: { uri } }) => {
    if (!documents.get(uri)) return [];
    const pipeline = pipelines.get(uri);
    return lenses(pipeline, runs.latest(pipeline));
  });

  connection.onNotification('pawl/didGrantTrust' satisfies keyof Notifications, () => runs.grantTrust());
  onRequest('pawl/checkField', ({ field, text }) => checkField(field, text));
  onRequest('pawl/runFolder', (target) => runs.folderOf(target));
  onRequest('pawl/pipeline', ({ uri }) => {
    const pipeline = pipelines.get(uri);
    runs.relocate(pipeline);
    return pipelineInfo(pipeline);
  });
  onRequest('pawl/offers', ({ command, uris }) =>
    offers(
      command,
      uris.map((uri) => runs.all(pipelines.get(uri))),
    ),
  );

  documents.listen(connection);
  connection.listen();
}
