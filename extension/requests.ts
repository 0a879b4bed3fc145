// Tells a person of each request once in a window, whoever started the run.
import * as vscode from 'vscode';
import type { Action, RequestTarget } from '../server/protocol';
import type { Context } from './context';
import { button } from './outcome';
import type { Pipelines } from './pipelines';
import { notify } from './prompts';

/** VS Code shows no more toasts than this at once. */
const MOST_AT_ONCE = 3;

export interface Waiting extends RequestTarget {
  actions: Action[];
}

export function waitingIn(pipelines: Pipelines): Waiting[] {
  return pipelines.all
    .flatMap(({ runs }) => runs)
    .flatMap(({ run, waiting, actions }) =>
      waiting.map((request) => ({
        run,
        stage: request.stage,
        request,
        actions: decisionsOn(request.id, actions),
      })),
    );
}

export function decisionsOn(request: string, actions: Action[]): Action[] {
  return actions.filter(({ target }) => 'request' in target && target.request.id === request);
}

/** A request's unique key. It has the start time, since a removed run's id can be used again. */
export function keyOf({ run, request }: RequestTarget): string {
  return JSON.stringify([run.dir, run.started, request.id]);
}

export function registerRequests({ pipelines }: Context): vscode.Disposable[] {
  const told = new Set<string>();
  return [
    pipelines.onDidChange(() => {
      const fresh = waitingIn(pipelines).filter((waiting) => !told.has(keyOf(waiting)));
      for (const waiting of fresh) told.add(keyOf(waiting));
      if (fresh.length <= MOST_AT_ONCE) fresh.forEach(notifyRequest);
      else
        notify('info', `${fresh.length} requests are waiting for you.`, {
          'Show Runs': () => vscode.commands.executeCommand('pawl.runs.focus'),
        });
    }),
  ];
}

function notifyRequest({ run, request, actions }: Waiting): void {
  const buttons = actions.map(({ title, command, target }) => [title, button(command, target)]);
  notify(
    'info',
    `${run.name} is waiting at ${request.stage}: ${request.message}`,
    Object.fromEntries(buttons),
  );
}
