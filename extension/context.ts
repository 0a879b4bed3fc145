import type { ExtensionContext, OutputChannel } from 'vscode';
import type { Cli } from './cli';
import type { Logs } from './logs';
import type { Told } from './notices/told';
import type { Pipelines } from './pipelines';
import type { Remotes } from './remote/remotes';
import type { Server } from './server';

/** What every command and view is handed. */
export interface Context {
  extension: ExtensionContext;
  server: Server;
  pipelines: Pipelines;
  cli: Cli;
  remotes: Remotes;
  output: OutputChannel;
  logs: Logs;
  told: Told;
}
