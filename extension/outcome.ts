// Notifies the user of a run's outcome, with buttons for the next step.
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { forEditor } from '../runtime/errors/editor-wording';
import type { RunCommand, RunSummary, RunTarget, Standing, Targets } from '../server/protocol';
import type { Context } from './context';
import { aboutRun, failureText, passText, stopText } from './notices/wording';
import { type Buttons, notify } from './prompts';

/** Requests have notifications of their own, and the lenses tell of a run that is running. */
export function hasEnded({ status, waiting }: RunSummary): boolean {
  return status !== 'running' && (waiting.length === 0 || status === 'failed');
}

type OnWholeRun = `pawl.${'resume' | 'redoFailed' | 'diff' | 'merge' | 'openWorktree' | 'copyDescription'}`;

/** `commands` are those that apply to the run now. */
export function notifyOutcome(run: Standing['summary'], output: Buttons, commands: RunCommand[]): void {
  const offer = (title: string, command: OnWholeRun): Buttons =>
    commands.includes(command) ? { [title]: button(command, { run }) } : {};
  const resume = run.place?.kind === 'remote' ? 'Resume Here' : 'Resume';
  const next = { ...offer(resume, 'pawl.resume'), ...offer('Redo Failed', 'pawl.redoFailed') };
  if (run.status === 'failed') {
    const worktree = offer('Open Worktree', 'pawl.openWorktree');
    notify('error', aboutRun(run, failureText(run)), firstFew({ ...output, ...next, ...worktree }));
  } else if (run.status === 'passed') {
    const isPlain = run.cautions.length === 0 && run.stages.every(({ status }) => status !== 'failed');
    const more = commands.includes('pawl.merge')
      ? {
          ...offer('Show Changes', 'pawl.diff'),
          ...offer('Merge Branch', 'pawl.merge'),
          ...offer('Copy Description', 'pawl.copyDescription'),
        }
      : output;
    // The Runs view opens at what failed or has a caution, which is to be seen before all else.
    const buttons = { ...(!isPlain && SHOW_RUNS), ...next, ...more };
    notify(isPlain ? 'info' : 'warning', aboutRun(run, passText(run)), firstFew(buttons));
  } else {
    notify(run.status === 'interrupted' ? 'warning' : 'info', aboutRun(run, stopText(run)), next);
  }
}

/** With more than three buttons, a notification cuts the words on each. */
function firstFew(buttons: Buttons): Buttons {
  return Object.fromEntries(Object.entries(buttons).slice(0, 3));
}

export const SHOW_RUNS: Buttons = { 'Show Runs': () => vscode.commands.executeCommand('pawl.runs.focus') };

export function showOutput({ output }: Context, text: string): void {
  output.replace(forEditor(stripVTControlCharacters(text)) || 'There is no output.');
  output.show(true);
}

/** The command through which a notification's button acts on a run. */
export const PRESS = 'pawl.notification.press';

export interface Press {
  command: keyof Targets;
  target: RunTarget;
  /** When the button was made. */
  shown: number;
}

/** A notification's button. Make it just before the notification, since it refuses a run that has moved on. */
export function button<Id extends keyof Targets>(command: Id, target: Targets[Id]): () => unknown {
  if (!('run' in target)) return () => vscode.commands.executeCommand(command, target);
  const press: Press = { command, target, shown: Date.now() };
  return () => vscode.commands.executeCommand(PRESS, press);
}

export function openFolder(path: string): () => unknown {
  return () =>
    vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(path), { forceNewWindow: true });
}
