import type { Draft } from '../emit/draft';
import { child, isIncomplete, validKey } from '../yaml/tree';

/** Work that runs once is never retried, and only such work has a probe. */
export function once({ stages, report }: Draft): void {
  for (const { node, stage } of stages) {
    // `no-effect` reports these keys on a group.
    if (stage.work?.kind === 'group') continue;
    const [retry, probe] = [validKey(node, 'retry'), validKey(node, 'probe')];
    if (stage.effect === 'once' && retry) {
      report.add(
        'conflicting-keys',
        retry,
        '"retry" cannot stand beside "effect: once": a failed attempt may still have had its effect. Remove it, or use "effect: idempotent" if the work is safe to repeat.',
      );
    }
    if (stage.effect !== 'once' && probe && !isIncomplete(node) && child(node, 'effect')?.kind !== 'broken') {
      report.add(
        'no-effect',
        probe,
        '"probe" has no effect here: it tells whether work that runs once has happened. Add "effect: once", or remove it.',
      );
    }
  }
}
