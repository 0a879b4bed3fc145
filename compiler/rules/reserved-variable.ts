import type { Draft } from '../draft';
import type { Report } from '../report';
import { quote } from '../wording';
import { child, entries } from '../yaml/tree';

const SET_BY_PAWL = /^PAWL_(?:RUN_ID|STAGE|ATTEMPT|OUTPUT|FEEDBACK|IDEMPOTENCY_KEY|ARTIFACTS)$/;

export function reservedVariable(draft: Draft, report: Report): void {
  for (const { node } of [draft, ...draft.stages]) {
    for (const { key } of entries(child(node, 'env'))) {
      if (!SET_BY_PAWL.test(key.text)) continue;
      report.add(
        'reserved-variable',
        key,
        `Pawl sets ${quote(key.text)} itself for every command. Choose another name.`,
      );
    }
  }
}
