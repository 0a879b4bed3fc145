import type { Draft } from '../emit/draft';
import { WORK_KEYS } from '../emit/work';
import { EVIDENCE_KEYS, workDoneBy } from '../kinds';
import { quote } from '../reporting/wording';
import { type Mapping, validKey } from '../yaml/tree';

/** A stage has one kind of work, and a criterion one kind of evidence. */
export function conflictingKeys({ stages, report }: Draft): void {
  const allowOne = (node: Mapping, kinds: string[], fix: string): void => {
    if (kinds.filter((name) => node.entries.has(name)).length < 2) return;
    const keys = kinds.flatMap((name) => validKey(node, name) ?? []);
    const [first, ...others] = keys.sort((a, b) => a.start - b.start);
    // A mapping with a duplicate key probably lacks a "- ", which would cause this conflict too.
    if (!first || node.partial) return;
    for (const key of others)
      report.add(
        'conflicting-keys',
        key,
        `${quote(key.text)} cannot stand beside ${quote(first.text)}: ${fix}`,
      );
  };
  for (const { node, criteria } of stages) {
    allowOne(node, WORK_KEYS, 'a stage does one kind of work. Move it to a stage of its own.');
    allowOne(
      node,
      workDoneBy('instances'),
      'a stage has one kind of instances. Put one on a group, and the other on a stage inside it.',
    );
    for (const criterion of criteria) {
      allowOne(
        criterion.node,
        ['require', 'ref'],
        'a ref takes its sentence from the requirements file. Remove one.',
      );
      allowOne(
        criterion.node,
        EVIDENCE_KEYS,
        'a criterion has one kind of evidence. Start another criterion for it with "- ".',
      );
    }
  }
}
