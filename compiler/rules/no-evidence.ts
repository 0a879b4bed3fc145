import type { Draft } from '../emit/draft';
import { EVIDENCE_KEYS } from '../kinds';
import { quoteAll } from '../reporting/wording';
import { head, isIncomplete } from '../yaml/tree';

export function noEvidence({ stages, report }: Draft): void {
  for (const { node: stage, criteria } of stages) {
    for (const { node } of criteria) {
      if (EVIDENCE_KEYS.some((key) => node.entries.has(key)) || isIncomplete(node) || isIncomplete(stage))
        continue;
      const message = `This criterion has no evidence, so nothing can show that it holds. Add ${quoteAll(EVIDENCE_KEYS, 'or')}, in line with "require" and with no "- " of its own.`;
      report.add('no-evidence', head(node), message);
    }
  }
}
