// Turns a person's message for an agent into an event, or refuses it.

import { hasWorkingAgent, isMidEffect } from '../core/decide/notes';
import type { EventOf } from '../core/events';
import type { State } from '../core/state';
import { problem } from '../errors';
import { secretsOf } from '../runner/secrets/env-files';
import { currentUser } from './person-decisions';

export interface Telling {
  message: string;
  /** It may be left out while only one agent is working. */
  stage?: string;
}

export function messageEvent(state: State, { message, stage }: Telling): EventOf<'message-told'> {
  const { id: run } = state;
  const signed = signedMessage(state, message);
  const working = [...state.progress.running].filter(hasWorkingAgent);
  const stages = working.map(({ path }) => path);
  const [node, other] = working.filter(({ path }) => path === (stage ?? path));
  if (!node) throw problem('no-working-agent', { run, stage, stages });
  if (other) throw problem('several-agents', { run, stages });
  if (isMidEffect(node)) throw problem('tell-once', { stage: node.path });
  return { type: 'message-told', stage: node.path, ...signed };
}

/** A person's words as the journal may hold them. */
export function signedMessage(state: State, message: string): { by: string; message: string } {
  if (message.trim() === '')
    throw problem('invalid-argument', { flaw: 'The message is blank. Give one with -m.' });
  return { by: currentUser(), message: secretsOf(state).mask(message) };
}
