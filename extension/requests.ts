// Tells a person of each request once in a window, whoever started the run.
import type * as vscode from 'vscode';
import { fitText } from '../compiler/reporting/wording';
import type { Action, RequestTarget } from '../server/protocol';
import type { Context } from './context';
import { aboutRun } from './notices/wording';
import { button, SHOW_RUNS } from './outcome';
import type { Pipelines } from './pipelines';
import { MOST_AT_ONCE, notify } from './prompts';

export interface Waiting extends RequestTarget {
  actions: Action[];
  cautions: string[];
}

export function waitingIn(pipelines: Pipelines): Waiting[] {
  return pipelines.all
    .flatMap(({ runs }) => runs)
    .flatMap(({ run, waiting, actions, cautions }) =>
      waiting.map((request) => ({
        run,
        stage: request.stage,
        request,
        cautions,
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
      else notify('info', `${fresh.length} requests are waiting for you.`, SHOW_RUNS);
    }),
  ];
}

const MOST_NOTES = 3;

/** What a person must know before they approve: what fails without a change to the checks, and the run's cautions. */
export function approvalNotes(pipelines: Pipelines, target: RequestTarget): string[] {
  const waiting = waitingIn(pipelines).find((each) => keyOf(each) === keyOf(target));
  return notesOn({ ...target, cautions: waiting?.cautions ?? [] });
}

function notesOn({ request: { kind, checks }, cautions }: Pick<Waiting, 'request' | 'cautions'>): string[] {
  if (kind !== 'approval' && kind !== 'checks') return [];
  const notes = [
    ...(checks?.failures ?? []).map(
      ({ criterion, message }) => `Without the change, criterion ${criterion} fails: ${message}`,
    ),
    ...cautions.map((caution) => `Caution at ${caution}`),
  ];
  const more = notes.length - MOST_NOTES;
  return [
    ...notes.slice(0, MOST_NOTES).map((note) => fitText(note, 300)),
    ...(more > 0 ? [`The report has ${more} more.`] : []),
  ];
}

function notifyRequest({ run, request, actions, cautions }: Waiting): void {
  const buttons = actions.map(({ title, command, target }) => [title, button(command, target)]);
  const notes = notesOn({ request, cautions });
  const waits = request.kind === 'permission' ? 'asks for permission' : 'is waiting';
  notify(
    notes.length > 0 ? 'warning' : 'info',
    aboutRun(run, [`${run.name} ${waits} at ${request.stage}: ${request.message}`, ...notes].join(' ')),
    Object.fromEntries(buttons),
  );
}
