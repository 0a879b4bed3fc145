import type { StageState } from './state';

/** What the next attempt is told about the stage's latest one. Empty before the first. */
export function feedbackAfter({ attempt, stage }: StageState): string {
  if (!attempt?.ending) return '';
  const { failure } = attempt.ending;
  const parts = [`Attempt ${attempt.number} failed: ${failure.message}`, failure.output];
  for (const { id, text } of stage.gate) {
    const finding = attempt.verdicts.get(id);
    if (!finding || finding.verdict === 'passed') continue;
    const reason = finding.by ? `Rejected by ${finding.by}: ${finding.message}` : finding.message;
    parts.push(`Criterion ${id}: ${text}\n${reason}`, finding.output);
  }
  return `${parts.flatMap((part) => part?.trimEnd() || []).join('\n\n')}\n`;
}
