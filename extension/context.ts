import type { OutputChannel } from 'vscode';
import type { Cli } from './cli';
import type { Server } from './server';

/** What every command is handed. */
export interface Context {
  server: Server;
  cli: Cli;
  output: OutputChannel;
}
