import type { Context } from '../context';
import { type DecisionFlags, decide, runToDecide } from './decide';

export default function approve(
  context: Context,
  [id]: string[],
  flags: DecisionFlags & { message?: string },
): Promise<number> {
  return decide(context, runToDecide(id), { kind: 'approve', comment: flags.message }, flags);
}
