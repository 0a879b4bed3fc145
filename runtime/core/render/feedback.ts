import { gateOf } from '../requirements';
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
  return [node.list.parent?.attempt?.feedback, feedbackAfter(node)].filter(Boolean).join('\n');
}
