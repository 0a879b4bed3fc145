// The language server, from which the extension learns all it knows of pipelines and runs.
import * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import type { InitializationOptions, Notifications, Requests } from '../server/protocol';
import { PIPELINES } from './pipelines';
import { plain } from './text';

export class Server {
  private readonly client: LanguageClient;

  constructor(module: string) {
    this.client = new LanguageClient(
      'pawl',
      'Pawl Language Server',
      { module, transport: TransportKind.ipc },
      {
        documentSelector: [PIPELINES],
        initializationOptions: (): InitializationOptions => ({ trusted: vscode.workspace.isTrusted }),
        middleware: {
          async provideCodeLenses(document, token, next) {
            const lenses = await next(document, token);
            for (const { command } of lenses ?? []) if (command) command.title = plain(command.title);
            return lenses;
          },
        },
      },
    );
  }

  /** Does nothing if it has started already. */
  start(): Promise<void> {
    return this.client.start();
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  async grantTrust(): Promise<void> {
    if (this.client.needsStop())
      await this.client.sendNotification('pawl/didGrantTrust' satisfies keyof Notifications, {});
  }

  async ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
  ): Promise<Requests[Method]['result']> {
    await this.start();
    return this.client.sendRequest(method, params);
  }
}
