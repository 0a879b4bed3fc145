// The entry point of dist/commands.js, which cli/start/ loads.

import { runProgram } from './arguments/parser';
import { Context } from './context';
import { EXIT } from './exit';
import { reportFailure } from './failure';

async function main(): Promise<void> {
  const context = new Context();
  process.on('uncaughtException', (error) => process.exit(reportFailure(context, error)));
  process.exitCode = await runProgram(context, process.argv.slice(2)).catch((error: unknown) =>
    reportFailure(context, error),
  );
  await context.out.flushed();
  if (context.out.failure) {
    context.err.print([[`error: Cannot write to standard output: ${context.out.failure.message}`]]);
    process.exitCode ||= EXIT.unexpected;
  }
}

void main();
