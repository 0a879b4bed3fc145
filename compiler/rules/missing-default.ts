import type { Draft } from '../emit/draft';
import { quote, quoteAll } from '../reporting/wording';
import { scalar } from '../yaml/tree';

/** A stage that was skipped or failed gave no outputs, so only their defaults can be read. */
export function missingDefault({ references, stages }: Draft): void {
  const instances = new Map(stages.map(({ declaration, stage }) => [declaration, stage]));
  for (const { from, to, output, ofInstance, report, at } of references) {
    if (output === false || from === to) continue;
    // A stage that is skipped as a whole has no results to read.
    const skippable = ofInstance ? Boolean(instances.get(to)?.if) : to.node.entries.has('if');
    if (!skippable && scalar(to.node, 'on-fail')?.text !== 'continue') continue;
    const fields = to.outputs ?? {};
    const bare = (output === true ? Object.keys(fields) : [output]).filter(
      (name) => fields[name]?.default === undefined,
    );
    if (bare.length === 0) continue;
    const reason = skippable ? 'may be skipped by its "if"' : 'may fail and let the run continue';
    const subject = `${ofInstance ? 'An instance of' : 'The stage'} ${quote(to.id?.text ?? '')}`;
    const other = ofInstance
      ? ' Or read only those that passed: results.filter(r, r.status == "passed").'
      : '';
    const message = `${subject} ${reason}, and then gives no outputs. Under its "outputs", give ${quoteAll(bare, 'and')} a "default".${other}`;
    report.add('missing-default', at(), message);
  }
}
