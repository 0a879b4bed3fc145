import type { Draft } from '../emit/draft';
import { EVIDENCE_KEYS, evidenceDecidedBy } from '../kinds';
import { isIncomplete, type Mapping, type Scalar, validKey } from '../yaml/tree';

export function noSentence({ stages, report }: Draft): void {
  for (const { criteria } of stages) {
    for (const [index, { node }] of criteria.entries()) {
      const [key, above] = [evidenceKey(node), criteria[index - 1]];
      // Below a criterion with no evidence, the mistake is a stray "- ", not a missing sentence.
      if (
        !key ||
        node.entries.has('require') ||
        node.entries.has('ref') ||
        isIncomplete(node) ||
        (above && !evidenceKey(above.node))
      )
        continue;
      const fix = 'Add "require: The <system> shall <response>".';
      if (evidenceDecidedBy('agent').some((kind) => kind === key.text))
        report.add('missing-key', key, `A judge rules on a sentence, and this criterion has none. ${fix}`);
      else report.add('no-sentence', key, `This criterion does not say what it proves. ${fix}`);
    }
  }
}

function evidenceKey(node: Mapping): Scalar | undefined {
  return EVIDENCE_KEYS.flatMap((name) => validKey(node, name) ?? [])[0];
}
