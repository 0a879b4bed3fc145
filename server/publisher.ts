// Tells the editor what has changed: diagnostics, and when to ask again for lenses, colours and views.
import type { Diagnostic, PublishDiagnosticsParams } from 'vscode-languageserver';
import { cautions, errorsByFile, failures, foundIn, toDiagnostic } from './features/diagnostics';
import { fileOf } from './pipeline';
import type { ServerNotifications } from './protocol';
import type { Session } from './session';
import { scriptsIn } from './shellcheck';

/** The delay before a check, so that edits which queued up during the last one are checked together. */
const WAIT_MS = 2;

export class Publisher {
  private changed = new Set<string>();
  /** What was last sent for each file. */
  private readonly sent = new Map<string, { uri: string; stamp: string }>();
  /** The URIs of the pipelines that the editor has been told of, by their files. */
  private readonly told = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  /** Whether any change was to a file, and not only to a run. */
  private edited = false;

  constructor(private readonly session: Session) {}

  filesChanged(files: string[]): void {
    for (const file of files) this.changed.add(file);
    this.edited = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.publish(), WAIT_MS);
  }

  runsChanged(files: string[]): void {
    for (const file of files) this.changed.add(file);
    this.timer ??= setTimeout(() => this.publish());
  }

  findingsChanged(): void {
    this.timer ??= setTimeout(() => this.publish());
  }

  private publish(): void {
    const { connection, workspace, client } = this.session;
    const { changed: files, edited } = this;
    this.edited = false;
    this.timer = undefined;
    this.changed = new Set();
    // The documents that changed go first, since someone is typing in one.
    const opened = workspace.opened;
    const isChanged = ({ uri }: { uri: string }): boolean => files.has(fileOf(uri));
    for (const { uri, version } of opened.filter(isChanged)) this.diagnose(uri, version);
    for (const { uri, version } of opened.filter((each) => !isChanged(each))) this.diagnose(uri, version);
    if (edited) this.diagnoseClosed();
    this.checkScripts();

    const ours = [...files].filter((file) => this.told.has(file) || workspace.isPipeline(file));
    if (ours.length === 0) return;
    const uris = ours.map((file) => this.told.get(file) ?? workspace.uriOf(file));
    for (const file of ours) {
      if (workspace.isPipeline(file)) this.told.set(file, workspace.uriOf(file));
      else this.told.delete(file);
    }
    // VS Code drops its own refresh if the focus leaves the editor soon after an edit.
    if (client.workspace?.codeLens?.refreshSupport)
      this.send(connection.sendRequest('workspace/codeLens/refresh'));
    if (edited && client.workspace?.semanticTokens?.refreshSupport)
      this.send(connection.sendRequest('workspace/semanticTokens/refresh'));
    if (this.session.hasCommands)
      this.send(connection.sendNotification('pawl/didChange' satisfies keyof ServerNotifications, { uris }));
  }

  private diagnose(uri: string, version: number): void {
    const diagnostics = this.diagnosticsOf(uri);
    // A document that is no concern of Pawl's is sent nothing.
    if (diagnostics || this.sent.has(fileOf(uri)))
      this.sendIfNew({ uri, version, diagnostics: diagnostics ?? [] });
  }

  /** A closed file shows its errors, since an edit to another file can cause them. Its warnings wait until it is opened. */
  private diagnoseClosed(): void {
    const { workspace } = this.session;
    const errors = errorsByFile(workspace.all().filter(({ uri }) => uri.startsWith('file:')));
    for (const file of new Set([...this.sent.keys(), ...errors.keys()])) {
      if (workspace.document(file)) continue;
      const uri = this.sent.get(file)?.uri ?? workspace.uriOf(file);
      this.sendIfNew({ uri, diagnostics: (errors.get(file) ?? []).map(toDiagnostic) });
      if (!errors.has(file)) this.sent.delete(file);
    }
  }

  /** ShellCheck is a program, so it waits for trust. */
  private checkScripts(): void {
    const { workspace, runs, shellcheck } = this.session;
    if (runs.trusted)
      shellcheck.check(
        workspace.opened.flatMap(({ uri }) => scriptsIn(fileOf(uri), workspace.pipelinesFor(uri))),
      );
  }

  private sendIfNew(params: PublishDiagnosticsParams): void {
    const [file, stamp] = [fileOf(params.uri), JSON.stringify(params)];
    if (this.sent.get(file)?.stamp === stamp) return;
    this.sent.set(file, { uri: params.uri, stamp });
    this.send(this.session.connection.sendDiagnostics(params));
  }

  private diagnosticsOf(uri: string): Diagnostic[] | undefined {
    const { workspace, runs, shellcheck } = this.session;
    const file = fileOf(uri);
    const pipelines = workspace.pipelinesFor(uri);
    if (pipelines.length === 0) return undefined;
    return [
      ...[...foundIn(file, pipelines), ...shellcheck.foundIn(file, pipelines)].map(toDiagnostic),
      ...pipelines.flatMap((each) => failures(each, runs.reading(each), file)),
      ...pipelines.flatMap((each) => cautions(each, runs.reading(each), file)),
    ];
  }

  private send(sending: Promise<unknown>): void {
    sending.catch((error) => this.session.connection.console.error(String(error)));
  }
}
