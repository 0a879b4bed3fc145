// The entry point of dist/commands.js, which cli/start/ loads.

import { runProgram } from './arguments/parser';
import { isHookCall, reportHookFault } from './chat/hook/answer';
import { Context } from './context';
import { EXIT } from './exit';
import { reportFailure } from './failure';

async function main(): Promise<void> {
  const context = new Context();
  const argv = process.argv.slice(2);
  const report = isHookCall(argv) ? reportHookFault : reportFailure;
  process.on('uncaughtException', (error) => process.exit(report(context, error)));
  process.exitCode = await runProgram(context, argv).catch((error: unknown) => report(context, error));
  await context.out.flushed();
  if (context.out.failure) {
    context.err.print([[`error: Cannot write to standard output: ${context.out.failure.message}`]]);
    process.exitCode ||= EXIT.unexpected;
  }
}

void main();
