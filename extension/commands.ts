import type * as vscode from 'vscode';
import type { Targets } from '../server/protocol';
import { answer, approve, reject, resolve } from './commands/decide';
import { diff } from './commands/diff';
import { doctor } from './commands/doctor';
import { exportRun, load } from './commands/export';
import { fork } from './commands/fork';
import { logs } from './commands/logs';
import { importSpec, newPipeline } from './commands/new';
import { cancel, pause } from './commands/pause-cancel';
import { cleanUp, remove } from './commands/remove';
import { repair } from './commands/repair';
import { report } from './commands/report';
import { resume, resumeTo } from './commands/resume';
import { reveal } from './commands/reveal';
import { rewind } from './commands/rewind';
import { run, runInWorktree, runTo } from './commands/run';
import type { Context } from './context';
import { register } from './register-command';

/** A lens, a row or a notification gives a command its target. From the palette, it must find one. */
const COMMANDS: { [Id in keyof Targets]?: (context: Context, target?: Targets[Id]) => Promise<void> } = {
  'pawl.run': run,
  'pawl.runTo': runTo,
  'pawl.runInWorktree': runInWorktree,
  'pawl.resume': resume,
  'pawl.resumeTo': resumeTo,
  'pawl.pause': pause,
  'pawl.approve': approve,
  'pawl.reject': reject,
  'pawl.answer': answer,
  'pawl.resolve': resolve,
  'pawl.cancel': cancel,
  'pawl.logs': logs,
  'pawl.diff': diff,
  'pawl.report': report,
  'pawl.rewind': rewind,
  'pawl.fork': fork,
  'pawl.export': exportRun,
  'pawl.remove': remove,
  'pawl.cleanUp': cleanUp,
  'pawl.repair': repair,
  'pawl.doctor': doctor,
};

export function registerCommands(context: Context): vscode.Disposable[] {
  return [
    ...Object.entries(COMMANDS).map(([id, command]) =>
      register<never>(id, (target) => command(context, target)),
    ),
    register('pawl.newPipeline', () => newPipeline(context)),
    register('pawl.importSpec', (given) => importSpec(context, given)),
    register('pawl.load', () => load(context)),
    register('pawl.reveal', reveal, { harmless: true }),
  ];
}
