// Tells a person how a run came to rest, with the next step at hand.
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import type { Request, RunSummary, Targets } from '../server/protocol';
import type { Context } from './context';
import { type Buttons, notify } from './prompts';

export function announce(run: RunSummary, output: Buttons): void {
  const { name, status, reason, stages, waiting } = run;
  for (const request of waiting)
    notify('info', `${name} is waiting at ${request.stage}: ${request.message}`, decisions(run, request));
  // A run that another process drives is told of by the lenses.
  if (waiting.length > 0 || status === 'running') return;

  const resume = { Resume: button('pawl.resume', { run }) };
  if (status === 'failed') {
    notify('error', `${name} failed${reason ? `: ${reason}` : '.'}`, { ...output, ...resume });
  } else if (status === 'passed') {
    const failed = stages.filter((stage) => stage.status === 'failed').map(({ id }) => id);
    notify(
      'info',
      `${name} passed${failed.length > 0 ? `, though ${failed.join(', ')} failed` : ''}.`,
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

function decisions(run: RunSummary, request: Request): Buttons {
  const target = { run, request };
  switch (request.kind) {
    case 'approval':
      return { Approve: button('pawl.approve', target), Reject: button('pawl.reject', target) };
    case 'permission':
      return { Allow: button('pawl.approve', target), Refuse: button('pawl.reject', target) };
    case 'question':
      return { Answer: button('pawl.answer', target) };
    case 'in-doubt':
      return { Resolve: button('pawl.resolve', target) };
  }
}

export function button<Id extends keyof Targets>(id: Id, target?: Targets[Id]): () => unknown {
  return () => vscode.commands.executeCommand(id, target);
}
