// What other processes can ask of a live owner.
import type { Json } from '../compiler/plan';
import { type Decision, rule } from './decision';
import type { Owner } from './owner';

export type Message = { type: 'cancel' } | { type: 'decide'; decision: Decision };

export async function answerMessage(owner: Owner, message: Message): Promise<Json> {
  switch (message.type) {
    case 'cancel':
      owner.cancel();
      return null;
    case 'decide':
      owner.accept(rule(owner.recorder.state, message.decision));
      return null;
  }
}
