// What other processes can ask of a live owner.

import type { Json } from '../../../compiler/plan';
import { problem } from '../../errors';
import type { RunResources } from '../../runner/commands';
import type { Call } from '../../runner/stage-calls';
import type { Owner } from '../owner';
import { type Decision, decisionEvent } from '../person-decisions';

export type Message =
  | { type: 'cancel' }
  | { type: 'pause' }
  | { type: 'decide'; decision: Decision }
  /** Answered with `{ value }`, or with `{ ending: true }` if the caller must not go on. */
  | { type: 'call'; caller: string; call: Call };

export async function answerMessage(
  owner: Owner,
  callers: RunResources['callers'],
  message: Message,
): Promise<Json> {
  switch (message.type) {
    case 'cancel':
      owner.halt('cancel');
      owner.recorder.flush();
      return null;
    case 'pause':
      owner.accept({ type: 'pause-requested' });
      return null;
    case 'decide':
      owner.accept(decisionEvent(owner.recorder.state, message.decision));
      return null;
    case 'call': {
      const answer = callers.get(message.caller);
      if (!answer) throw problem('not-in-work');
      const value = await answer(message.call);
      return value === undefined ? { ending: true } : { value };
    }
    default:
      throw problem('invalid-argument', {
        flaw: "The run's owner does not know this message. Upgrade Pawl.",
      });
  }
}
