// What a person's decision does to the attempt that asked for it.

import type { EventOf } from '../events';
import { approvalNotes, describeFailures } from '../render/guard-messages';
import { attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { Progress } from '../state';
import { savedProgressOf } from './attempt-changes';
import { ruleOnChecks } from './guard-events';

export function applyRuling(
  progress: Progress,
  node: StageState,
  { ruling, by, via }: EventOf<'request-decided'>,
): void {
  const attempt = attemptOf(node);
  if (!attempt.request) throw new Error(`Stage "${node.path}" has asked for nothing`);
  const { shown, about } = attempt.request;
  attempt.request = null;
  switch (ruling.kind) {
    case 'approve':
    case 'reject': {
      if (about !== undefined) {
        const permit = { allowed: ruling.kind === 'approve', tool: shown.message, comment: ruling.comment };
        attempt.conversation?.permits.set(about, permit);
        break;
      }
      const verdict = ruling.kind === 'approve' ? 'passed' : 'failed';
      const finding = { verdict, message: ruling.comment, by, via } as const;
      if (shown.checks)
        ruleOnChecks(progress, node, { ...finding, output: describeFailures(shown.checks.failures) });
      else attempt.verdicts.set(shown.criterion ?? '', { ...finding, tree: attempt.treeAfterChecks });
      if (shown.checks && verdict === 'passed')
        node.approvedChecks = [...node.approvedChecks, ...approvalNotes(shown.checks, by, ruling.comment)];
      // A person may edit before they decide, and a refusal must put back only what is still the work's.
      if (shown.kind === 'checks' && verdict === 'failed') attempt.guard.comparison = null;
      if (verdict === 'passed') attempt.staleVerdicts = 'approved';
      break;
    }
    case 'answer':
      if (about === undefined) attempt.work = { outputs: ruling.values };
      else savedProgressOf(attempt).answers.set(about, ruling.values);
      break;
    case 'done':
      progress.results.set(about ?? node.identity, ruling.value);
      // The work did its job, so its files stand too.
      if (about === undefined) attempt.restore = null;
      break;
    case 'redo':
      attempt.redo.push(about ?? node.identity);
  }
}
