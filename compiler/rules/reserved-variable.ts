import type { Draft } from '../emit/draft';
import { quote } from '../reporting/wording';
import { child, entries, scalars } from '../yaml/tree';

const SET_BY_PAWL =
  /^PAWL_(?:RUN_ID|RUN_DIR|STAGE|ATTEMPT|OUTPUT|FEEDBACK|IDEMPOTENCY_KEY|ARTIFACTS|CALLER|STATUS|REQUEST|REQUEST_KIND|MESSAGE|TREE_.*)$/;

export function reservedVariable(draft: Draft): void {
  const { report } = draft;
  for (const node of [draft.node, ...draft.stages.map((stage) => stage.node), ...draft.programs]) {
    const names = entries(child(node, 'env')).map(({ key }) => key);
    for (const key of [...names, ...scalars(child(node, 'secrets'))]) {
      if (!SET_BY_PAWL.test(key.text)) continue;
      report.add('reserved-variable', key, `Pawl sets ${quote(key.text)} itself. Choose another name.`);
    }
  }
}
