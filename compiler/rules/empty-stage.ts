import type { Draft } from '../emit/draft';
import { WORK_KEYS } from '../emit/work';
import { quoteAll } from '../reporting/wording';
import { head, isIncomplete } from '../yaml/tree';

export function emptyStage({ stages, report }: Draft): void {
  for (const [index, { node, stage, declaration }] of stages.entries()) {
    if (stage.work || node.entries.has('gate') || isIncomplete(node)) continue;
    // If the next stage has no id, a stray "- " split this one, and that has been reported.
    if (stages[index + 1]?.node.entries.has('id') === false) continue;
    const keys = quoteAll([...WORK_KEYS, 'gate'], 'or');
    report.add(
      'empty-stage',
      declaration.id ?? head(node),
      `This stage has no work and no gate. Give it ${keys}.`,
    );
  }
}
