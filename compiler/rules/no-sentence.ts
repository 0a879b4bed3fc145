import type { Draft } from '../draft';
import { EVIDENCE } from '../emit/gate';
import type { Report } from '../report';
import { isDamaged, soundKey } from '../yaml/tree';

export function noSentence({ stages }: Draft, report: Report): void {
  for (const { node } of stages.flatMap(({ criteria }) => criteria)) {
    if (node.entries.has('require') || isDamaged(node)) continue;
    const [key] = Object.keys(EVIDENCE).flatMap((name) => soundKey(node, name) ?? []);
    const message =
      'This criterion does not say what it proves. Add "require: The <system> shall <response>".';
    if (key) report.add('no-sentence', key, message);
  }
}
