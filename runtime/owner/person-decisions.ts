// Turns what a person decided into an event, or refuses it.
import { userInfo } from 'node:os';
import type { Values } from '../../compiler/plan';
import { resolveFields } from '../../compiler/values/fields';
import type { Ruling } from '../core/event-fields';
import type { Event } from '../core/events';
import { openRequests, type State, stageAt } from '../core/state';
import { problem } from '../errors';
import { secretsOf } from '../runner/secrets/env-files';
import type { Request, RunStatus, Via } from '../summary';

export type Decision = {
  /** The id of the request that it decides. It may be left out when `stage`, or the kind, leaves only one. */
  request?: string;
  stage?: string;
  by?: string;
  via?: Via;
} & (
  | { kind: 'approve'; comment?: string }
  | { kind: 'reject'; comment: string }
  | { kind: 'answer'; text: Record<string, string> }
  /** `text` gives the outputs of a stage in doubt, where it has any and they are not known. */
  | { kind: 'done'; text?: Record<string, string> }
  | { kind: 'redo' }
);

const kinds: Record<Decision['kind'], { decides: Request['kind'][]; wanted: string; done: string }> = {
  approve: { decides: ['approval', 'checks', 'permission'], wanted: 'an approval', done: 'approved' },
  reject: { decides: ['approval', 'checks', 'permission'], wanted: 'an approval', done: 'rejected' },
  answer: { decides: ['question'], wanted: 'an answer', done: 'answered' },
  done: { decides: ['in-doubt'], wanted: 'a ruling on an effect', done: 'resolved' },
  redo: { decides: ['in-doubt'], wanted: 'a ruling on an effect', done: 'resolved' },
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
      decides.includes(kind) && id === (decision.request ?? id) && stage === (decision.stage ?? stage),
  );
  if (requests.length > 1) throw problem('several-requests', { run, requests });
  if (requests[0]) return requests[0];
  const where = decision.stage === undefined ? '' : ` in stage ${decision.stage}`;
  throw problem('not-waiting', { run, status, wanted: wanted + where, requests: open });
}

export function decisionEvent(state: State, decision: Decision): Event {
  const request = requestFor(state, decision, state.rest?.status ?? 'running');
  const by = decision.by ?? currentUser();
  return {
    type: 'request-decided',
    stage: request.stage,
    request: request.id,
    by,
    via: decision.via,
    ruling: ruling(state, request, decision),
  };
}

function ruling(state: State, request: Request, decision: Decision): Ruling {
  const secrets = secretsOf(state);
  const values = (text: Record<string, string>, noun: 'answer' | 'output'): Values => {
    const resolved = resolveFields(request.fields ?? {}, { text }, noun);
    if (!resolved.ok) throw problem('invalid-values', resolved);
    return secrets.seal(resolved.value);
  };
  switch (decision.kind) {
    case 'approve':
      return { kind: 'approve', comment: decision.comment && secrets.mask(decision.comment) };
    case 'reject':
      return { kind: 'reject', comment: secrets.mask(decision.comment) };
    case 'answer':
      return { kind: 'answer', values: values(decision.text, 'answer') };
    case 'redo':
      return { kind: 'redo' };
    case 'done': {
      const outputs = values(decision.text ?? {}, 'output');
      const step = stageAt(state.progress, request.stage).attempt?.request?.about;
      return { kind: 'done', value: step === undefined ? outputs : (state.effects.get(step)?.value ?? null) };
    }
  }
}

export function currentUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return process.env.USER ?? 'unknown';
  }
}
