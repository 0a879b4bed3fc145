import type { Context } from '../context';
import { refusal } from '../failure';
import { type DecisionFlags, decide, runToDecide } from './decide';

export default function reject(
  context: Context,
  [id]: string[],
  flags: DecisionFlags & { message: string },
): Promise<number> {
  if (flags.message.trim() === '')
    throw refusal('usage', 'A rejection needs a reason: say with -m what must change.');
  return decide(context, runToDecide(id), { kind: 'reject', comment: flags.message }, flags);
}
