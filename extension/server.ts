// The language server, from which the extension learns all it knows of pipelines and runs.
import * as vscode from 'vscode';
import { LanguageClient, State, TransportKind } from 'vscode-languageclient/node';
import type { InitializationOptions, Notifications, Requests, ServerNotifications } from '../server/protocol';
import { LensRefresh } from './lens-refresh';
import { escapeLabel } from './text';

/** The languages of pipelines, prompts and requirements, whose unsaved text the server must see. */
const LANGUAGES = ['yaml', 'markdown', 'plaintext', 'prompt', 'instructions'];

/** What the server suggests at the cursor. Where it has nothing, VS Code offers the file's own words. */
export interface Suggestions {
  document: vscode.TextDocument;
  /** The document's version and the cursor's line as they were when asked, since typing goes on meanwhile. */
  version: number;
  before: string;
  after: string;
  triggerKind: vscode.CompletionTriggerKind;
  items: vscode.CompletionItem[];
}

export class Server {
  private readonly client: LanguageClient;
  private readonly listeners: vscode.Disposable;
  private readonly changes = new vscode.EventEmitter<string[]>();
  private readonly restarts = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  /** Fires after a crash and restart, when the server must be sent the list of pipelines again. */
  readonly onDidRestart = this.restarts.event;
  /** A list of suggestions shows only once this has ended. */
  beforeSuggesting: ((suggestions: Suggestions) => Promise<void>) | undefined;

  constructor(module: string) {
    const lensRefresh = new LensRefresh((document) =>
      this.client
        .getFeature('textDocument/codeLens')
        .getProvider(document)
        ?.onDidChangeCodeLensEmitter.fire(),
    );
    const expectLenses = (): void => lensRefresh.expect();
    this.listeners = vscode.Disposable.from(
      lensRefresh,
      this.onDidChange(expectLenses),
      vscode.window.onDidChangeVisibleTextEditors(expectLenses),
    );
    this.client = new LanguageClient(
      'pawl',
      'Pawl Language Server',
      { module, transport: TransportKind.ipc },
      {
        documentSelector: [
          ...LANGUAGES.map((language) => ({ scheme: 'file', language })),
          // Another extension may have given YAML files a language of its own.
          { scheme: 'file', pattern: '**/*.{yaml,yml}' },
          { scheme: 'file', pattern: '**/*prd.json' },
        ],
        initializationOptions: (): InitializationOptions => ({
          trusted: vscode.workspace.isTrusted,
          listsPipelines: true,
        }),
        middleware: {
          provideCompletionItem: async (document, position, context, token, next) => {
            const { text } = document.lineAt(position);
            const [before, after] = [text.slice(0, position.character), text.slice(position.character)];
            const asked = {
              document,
              version: document.version,
              before,
              after,
              triggerKind: context.triggerKind,
            };
            const answer = await next(document, position, context, token);
            const items = Array.isArray(answer) ? answer : (answer?.items ?? []);
            if (!token.isCancellationRequested) await this.beforeSuggesting?.({ ...asked, items });
            return answer;
          },
          async provideCodeLenses(document, token, next) {
            lensRefresh.asked(document);
            const lenses = await next(document, token);
            for (const { command } of lenses ?? []) if (command) command.title = escapeLabel(command.title);
            return lenses;
          },
        },
      },
    );
    this.client.onNotification(
      'pawl/didChange' satisfies keyof ServerNotifications,
      ({ uris }: ServerNotifications['pawl/didChange']) => this.changes.fire(uris),
    );
    let starts = 0;
    this.client.onDidChangeState(
      ({ newState }) => newState === State.Running && starts++ > 0 && this.restarts.fire(),
    );
  }

  get isRunning(): boolean {
    return this.client.isRunning();
  }

  async stop(): Promise<void> {
    this.listeners.dispose();
    if (this.client.isRunning()) await this.client.stop();
  }

  async grantTrust(): Promise<void> {
    if (this.client.needsStop()) await this.tell('pawl/didGrantTrust', {});
  }

  /** Sends a notification, starting the server first if need be. */
  async tell<Method extends keyof Notifications>(
    method: Method,
    params: Notifications[Method],
  ): Promise<void> {
    await this.client.start();
    await this.client.sendNotification(method, params);
  }

  async ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
  ): Promise<Requests[Method]['result']> {
    await this.client.start();
    return this.client.sendRequest(method, params);
  }
}
