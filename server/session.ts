// What every group of features is handed.
import {
  type ClientCapabilities,
  type Connection,
  MessageType,
  type ServerCapabilities,
  ShowMessageNotification,
} from 'vscode-languageserver/node';
import type { Requests } from './protocol';
import type { Runs } from './runs/runs';
import type { Shellcheck } from './shellcheck';
import type { Workspace } from './workspace';

export interface Session {
  connection: Connection;
  workspace: Workspace;
  runs: Runs;
  shellcheck: Shellcheck;
  client: ClientCapabilities;
  /** Whether the editor is Pawl's own extension, which has the commands that lenses name. */
  hasCommands: boolean;
}

/** Connects a group of features, and says what the server can do for them. */
export type Wiring = (session: Session) => ServerCapabilities;

/** Shows a sentence to the user. */
export function warn({ connection }: Session, message: string): void {
  connection
    .sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message })
    .catch((error) => connection.console.error(String(error)));
}

export function onRequest<Method extends keyof Requests>(
  { connection }: Session,
  method: Method,
  handler: (
    params: Requests[Method]['params'],
  ) => Requests[Method]['result'] | Promise<Requests[Method]['result']>,
): void {
  connection.onRequest<unknown, void>(method, handler);
}
