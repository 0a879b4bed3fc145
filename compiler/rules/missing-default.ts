import type { Draft } from '../draft';
import type { Report } from '../report';
import { quote, quoteAll } from '../wording';
import { scalar } from '../yaml/tree';

/** A stage that was skipped or failed gave no outputs, so only their defaults can be read. */
export function missingDefault({ references }: Draft, report: Report): void {
  for (const { from, to, output, at } of references) {
    if (output === false || from === to) continue;
    const skippable = to.node.entries.has('if');
    if (!skippable && scalar(to.node, 'on-fail')?.text !== 'continue') continue;
    const fields = to.outputs ?? {};
    const bare = (output === true ? Object.keys(fields) : [output]).filter(
      (name) => fields[name]?.default === undefined,
    );
    if (bare.length === 0) continue;
    const reason = skippable ? 'may be skipped by its "if"' : 'may fail and let the run continue';
    const message = `The stage ${quote(to.id?.text ?? '')} ${reason}, and then gives no outputs. Under its "outputs", give ${quoteAll(bare, 'and')} a "default".`;
    report.add('missing-default', at(), message);
  }
}
