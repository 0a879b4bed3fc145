// Notifies the user of a run's outcome, with buttons for the next step.
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { count } from '../compiler/reporting/wording';
import type { RunSummary, Targets } from '../server/protocol';
import type { Context } from './context';
import { type Buttons, notify } from './prompts';

export function notifyOutcome(run: RunSummary, output: Buttons): void {
  const { name, status, reason, stages, waiting, branch, cautions } = run;
  // Requests have notifications of their own, and the lenses tell of a run that another process drives.
  if (waiting.length > 0 || status === 'running') return;

  const resume = { Resume: button('pawl.resume', { run }) };
  if (status === 'failed') {
    notify('error', `${name} failed${reason ? `: ${reason}` : '.'}`, { ...output, ...resume });
  } else if (status === 'passed') {
    const failed = stages.filter((stage) => stage.status === 'failed').map(({ id }) => id);
    const though = failed.length > 0 ? `, though ${failed.join(', ')} failed` : '';
    const [first] = cautions;
    const qualifier = first ? ` with ${count(cautions.length, 'caution')}` : '';
    notify(
      first || though ? 'warning' : 'info',
      `${name} passed${qualifier}${though}.${first ? ` At ${first.stage}: ${first.message}` : ''}${branch ? ` Its work is on the branch ${branch}.` : ''}`,
      output,
    );
  } else {
    notify('info', `${name} is ${status}.`, resume);
  }
}

export function showOutput({ output }: Context, text: string): void {
  output.replace(stripVTControlCharacters(text) || 'There is no output.');
  output.show(true);
}

export function button<Id extends keyof Targets>(id: Id, target?: Targets[Id]): () => unknown {
  return () => vscode.commands.executeCommand(id, target);
}

export function openFolder(path: string): () => unknown {
  return () =>
    vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(path), { forceNewWindow: true });
}
