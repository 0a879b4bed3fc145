import type { Draft } from '../draft';
import { EVIDENCE } from '../emit/gate';
import { WORK } from '../emit/work';
import type { Report } from '../report';
import { quote } from '../wording';
import { type Mapping, soundKey } from '../yaml/tree';

/** A stage has one kind of work, and a criterion one kind of evidence. */
export function conflictingKeys({ stages }: Draft, report: Report): void {
  const allowOne = (node: Mapping, kinds: object, fix: string): void => {
    const keys = Object.keys(kinds).flatMap((name) => soundKey(node, name) ?? []);
    const [first, ...others] = keys.sort((a, b) => a.start - b.start);
    // A duplicate key shows that a "- " is missing, which is the cause of this too.
    if (!first || node.partial) return;
    for (const key of others)
      report.add(
        'conflicting-keys',
        key,
        `${quote(key.text)} cannot stand beside ${quote(first.text)}: ${fix}`,
      );
  };
  for (const { node, criteria } of stages) {
    allowOne(node, WORK, 'a stage does one kind of work. Move it to a stage of its own.');
    for (const criterion of criteria) {
      allowOne(
        criterion.node,
        EVIDENCE,
        'a criterion has one kind of evidence. Start another criterion for it with "- ".',
      );
    }
  }
}
