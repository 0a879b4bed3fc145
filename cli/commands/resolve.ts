import { readAssignments } from '../arguments/flags';
import type { Context } from '../context';
import { refusal } from '../failure';
import { type DecisionFlags, decide, runToDecide } from './decide';

export default function resolve(
  context: Context,
  [id]: string[],
  flags: DecisionFlags & { done?: boolean; redo?: boolean; input?: string[] },
): Promise<number> {
  if (flags.done === flags.redo) {
    throw refusal('usage', 'Give either --done, if the effect happened, or --redo, if it did not.');
  }
  if (flags.redo && flags.input?.length)
    throw refusal('usage', '-i gives the outputs for --done. With --redo, the work does.');
  const text = readAssignments(flags.input);
  return decide(context, runToDecide(id), flags.done ? { kind: 'done', text } : { kind: 'redo' }, flags);
}
