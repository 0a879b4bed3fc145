// Turns what a person decided into an event, or refuses it.
import { userInfo } from 'node:os';
import { resolveFields } from '../compiler/fields';
import type { Event, Ruling } from './core/events';
import { openRequests } from './core/requests';
import type { State } from './core/state';
import { problem } from './errors';
import type { Request, RunStatus } from './summary';

export type Decision = {
  /** The id of the request that it decides. It may be left out when `stage`, or the kind, leaves only one. */
  request?: string;
  stage?: string;
  by?: string;
} & (
  | { kind: 'approve'; comment?: string }
  | { kind: 'reject'; comment: string }
  | { kind: 'answer'; text: Record<string, string> }
);

const kinds: Record<Decision['kind'], { decides: Request['kind']; wanted: string; done: string }> = {
  approve: { decides: 'approval', wanted: 'an approval', done: 'approved' },
  reject: { decides: 'approval', wanted: 'an approval', done: 'rejected' },
  answer: { decides: 'question', wanted: 'an answer', done: 'answered' },
};

/** The open request that a decision is about. */
export function requestFor(state: State, decision: Decision, status: RunStatus): Request {
  const { id: run } = state;
  const { decides, wanted } = kinds[decision.kind];
  const open = openRequests(state);
  if (decision.request !== undefined && !open.some(({ id }) => id === decision.request)) {
    const earlier = state.decided.get(decision.request);
    const fate = earlier ? `was already ${kinds[earlier.ruling.kind].done} by ${earlier.by}` : 'is not open';
    throw problem('stale-request', { run, request: decision.request, fate });
  }
  const requests = open.filter(
    ({ id, stage, kind }) =>
      kind === decides && id === (decision.request ?? id) && stage === (decision.stage ?? stage),
  );
  if (requests.length > 1) throw problem('several-requests', { run, requests });
  if (requests[0]) return requests[0];
  const where = decision.stage === undefined ? '' : ` in stage ${decision.stage}`;
  throw problem('not-waiting', { run, status, wanted: wanted + where, requests: open });
}

export function rule(state: State, decision: Decision): Event {
  const request = requestFor(state, decision, state.rest?.status ?? 'running');
  const by = decision.by ?? currentUser();
  return {
    type: 'request-decided',
    stage: request.stage,
    request: request.id,
    by,
    ruling: ruling(request, decision),
  };
}

function ruling(request: Request, decision: Decision): Ruling {
  switch (decision.kind) {
    case 'approve':
      return { kind: 'approve', comment: decision.comment };
    case 'reject':
      return { kind: 'reject', comment: decision.comment };
    case 'answer': {
      const answer = resolveFields(request.fields ?? {}, { text: decision.text }, 'answer');
      if (!answer.ok) throw problem('invalid-values', answer);
      return { kind: 'answer', values: answer.value };
    }
  }
}

function currentUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return process.env.USER ?? 'unknown';
  }
}
