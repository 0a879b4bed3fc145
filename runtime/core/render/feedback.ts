import type { ToldMessage } from '../../summary';
import { gateOf } from '../requirements';
import { ancestorsOf } from '../stage-queries';
import type { StageState } from '../stage-state';

/** What the next attempt is told about the stage's latest one. Empty before the first. */
export function feedbackAfter(node: StageState, part: 'whole' | 'details' = 'whole'): string {
  const { attempt } = node;
  if (!attempt?.ending) return '';
  const { failure } = attempt.ending;
  const parts = [
    part === 'whole' ? `Attempt ${attempt.number} failed: ${failure.message}` : '',
    failure.output,
  ];
  for (const { id, text, advisory } of gateOf(node)) {
    const finding = attempt.verdicts.get(id);
    if (!finding || finding.verdict === 'passed') continue;
    const reason = finding.by ? `Rejected by ${finding.by}: ${finding.message}` : finding.message;
    parts.push(`Criterion ${id}${advisory ? ' (advisory)' : ''}: ${text}\n${reason}`, finding.output);
  }
  return `${parts.flatMap((each) => each?.trimEnd() || []).join('\n\n')}\n`;
}

/** A stage inside a group is told why the group's last attempt failed, and then why its own did. */
export function feedbackFor(node: StageState): string {
  // A limit says nothing of the work, so what that attempt was told still stands.
  if (node.attempt?.ending?.failure.limit && node.attempt.verdicts.size === 0) return node.attempt.feedback;
  const own = node.attempt ? feedbackAfter(node) : node.redone?.feedback;
  return [node.list.parent?.attempt?.feedback, own].filter(Boolean).join('\n');
}

/** What people have told the stage, or the stages that it is in. */
export function messagesFor(node: StageState): ToldMessage[] {
  return [...ancestorsOf(node).reverse(), node].flatMap(({ messages }) => messages);
}

/** The present attempt's feedback, as commands and expressions read it. An agent gets notes as it gets messages. */
export function feedbackWithNotes(node: StageState): string {
  const notes = messagesFor(node).flatMap(({ by, message, note }) =>
    note ? `A note from ${by}: ${message}\n` : [],
  );
  return [node.attempt?.feedback, ...notes].filter(Boolean).join('\n');
}
