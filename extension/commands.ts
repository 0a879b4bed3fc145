import type * as vscode from 'vscode';
import type { Targets } from '../server/protocol';
import { copyDescription, openWorktree, showRun } from './branch/commands';
import { merge } from './branch/merge';
import { answer, approve, reject, resolve } from './commands/decide';
import { fork, repair, rewind } from './commands/going-back';
import { cleanUp, exportRun, load, remove } from './commands/keeping';
import { diff, doctor, logs, report } from './commands/looking';
import { importSpec, newPipeline } from './commands/new';
import { cancel, pause, resume, resumeTo, run, runInWorktree, runTo } from './commands/running';
import type { Context } from './context';
import { singleClicks } from './notices/single-clicks';
import { type Pickable, pickTarget } from './pick-target';
import { register } from './register-command';
import { reveal } from './reveal';
import { redo, redoFailed, tell } from './steering/commands';

/** A lens, a row or a notification gives a command its target. From the palette, it must find one. */
const COMMANDS: { [Id in keyof Targets]?: (context: Context, target?: Targets[Id]) => Promise<void> } = {
  'pawl.run': run,
  'pawl.runTo': runTo,
  'pawl.runInWorktree': runInWorktree,
  'pawl.resume': resume,
  'pawl.resumeTo': resumeTo,
  'pawl.approve': approve,
  'pawl.cleanUp': cleanUp,
  'pawl.repair': repair,
  'pawl.doctor': doctor,
  'pawl.showRun': showRun,
};

/** These are about a run or a request. From the palette, the user picks it first. */
const ON_RUN: { [Id in Pickable]?: (context: Context, target: Targets[Id]) => Promise<void> } = {
  'pawl.pause': pause,
  'pawl.reject': reject,
  'pawl.answer': answer,
  'pawl.resolve': resolve,
  'pawl.cancel': cancel,
  'pawl.tell': tell,
  'pawl.redo': redo,
  'pawl.redoFailed': redoFailed,
  'pawl.logs': logs,
  'pawl.diff': diff,
  'pawl.report': report,
  'pawl.rewind': rewind,
  'pawl.fork': fork,
  'pawl.merge': merge,
  'pawl.openWorktree': openWorktree,
  'pawl.copyDescription': copyDescription,
  'pawl.export': exportRun,
  'pawl.remove': remove,
};

export function registerCommands(context: Context): vscode.Disposable[] {
  const registerOnce = singleClicks(context);
  return [
    ...Object.entries(COMMANDS).map(([id, command]) =>
      registerOnce<never>(id, (target) => command(context, target)),
    ),
    ...Object.entries(ON_RUN).map(([id, command]) =>
      registerOnce(id, async (given) => {
        const target = given ?? (await pickTarget(context, id as Pickable));
        if (target) await command(context, target as never);
      }),
    ),
    registerOnce('pawl.newPipeline', () => newPipeline(context)),
    register('pawl.importSpec', (given) => importSpec(context, given)),
    registerOnce('pawl.load', () => load(context)),
    register('pawl.reveal', reveal, { harmless: true }),
  ];
}
