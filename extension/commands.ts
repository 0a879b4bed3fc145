import type * as vscode from 'vscode';
import type { Targets } from '../server/protocol';
import { register } from './command';
import { answer } from './commands/answer';
import { approve } from './commands/approve';
import { cancel } from './commands/cancel';
import { logs } from './commands/logs';
import { reject } from './commands/reject';
import { resolve } from './commands/resolve';
import { resume } from './commands/resume';
import { run } from './commands/run';
import type { Context } from './context';

/** A lens or a notification gives a command its target. From the palette, it must find one. */
const COMMANDS: { [Id in keyof Targets]?: (context: Context, target?: Targets[Id]) => Promise<void> } = {
  'pawl.run': run,
  'pawl.resume': resume,
  'pawl.approve': approve,
  'pawl.reject': reject,
  'pawl.answer': answer,
  'pawl.resolve': resolve,
  'pawl.cancel': cancel,
  'pawl.logs': logs,
};

export function registerCommands(context: Context): vscode.Disposable[] {
  return Object.entries(COMMANDS).map(([id, command]) =>
    register<never>(id, (target) => command(context, target)),
  );
}
