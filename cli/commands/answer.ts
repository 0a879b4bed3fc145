import { readAssignments } from '../arguments/flags';
import type { Context } from '../context';
import { type DecisionFlags, decide, runToDecide } from './decide';

export default function answer(
  context: Context,
  [id]: string[],
  flags: DecisionFlags & { input?: string[] },
): Promise<number> {
  const text = readAssignments(flags.input);
  return decide(context, runToDecide(id), { kind: 'answer', text }, flags);
}
