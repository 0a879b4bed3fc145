// What came of `Pawl: Check Gate`, in a sentence.
import * as vscode from 'vscode';
import { notify } from '../prompts';
import type { Outcome } from './checker';
import { headline, isFailure } from './report';

export function tell(stage: string, outcome: Outcome): void {
  if (outcome.kind === 'nothing')
    notify('info', `The gate of ${stage} is for a judge or a person, so only a run can check it.`);
  if (outcome.kind === 'refused')
    notify('error', `The gate of ${stage} could not be checked. ${outcome.reason}`);
  if (outcome.kind !== 'checked') return;

  const { results } = outcome;
  const failed = results.filter((result) => isFailure(result) && !result.advisory);
  const passed = results.filter(({ verdict }) => verdict === 'passed');
  const left = results.filter(({ verdict }) => verdict === 'pending');
  const counts = Object.entries({
    passed: passed.length,
    failed: failed.length,
    'advisory failed': results.length - passed.length - failed.length - left.length,
    'left for a run': left.length,
  });
  const tally = counts.flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : [])).join(', ');
  const isUnchecked = left.length === results.length;
  const why = failed[0] ? headline(failed[0]) : isUnchecked && left.find(({ message }) => message)?.message;
  notify(
    failed[0] ? 'error' : isUnchecked ? 'warning' : 'info',
    `Gate of ${stage}: ${tally}.${why ? ` ${why}` : ''}`,
    {
      'Show Results': () => vscode.commands.executeCommand('testing.showMostRecentOutput'),
    },
  );
}
