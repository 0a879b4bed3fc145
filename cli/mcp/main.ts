// The entry point of dist/mcp.js: Pawl as an MCP server, on standard input and output.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import type { Context } from '../context';
import { cancelOnSignals } from '../exit';
import { registerTools } from './tools';

const INSTRUCTIONS = `Pawl runs pipelines (pipeline.yaml) whose stages pass only when the checks of their gates do.
To write one, read the "language" and "gates" pages with docs, and then validate it. Use check to try your own edits against its gates.
To run one, call run, and then status with wait. If it failed, read logs, mend the cause and resume. Never weaken a check to pass it.
Results name shell commands. Those that decide are a person's: approve, reject, answer, resolve, and any with --restore, --keep-files, --pinned or --accept-changes. Show them to the user, and do not run them yourself.`;

/** Closing the connection aborts each call in progress, which ends its command, and so nothing keeps the process alive. */
export function serve(context: Context): void {
  const connection = serveStdio(
    () => {
      const server = new McpServer({ name: 'pawl', version }, { instructions: INSTRUCTIONS });
      registerTools(server, context);
      return server;
    },
    { onerror: ({ message }) => context.err.print([[`error: ${message}`]]) },
  );
  cancelOnSignals().addEventListener('abort', () => {
    void connection.close().then(() => process.stdin.destroy());
  });
}
