import type { Draft } from '../emit/draft';
import { EVIDENCE_KEYS } from '../kinds';
import { locate } from '../yaml/locate';
import { child, entries } from '../yaml/tree';

const CRITERION = String.raw`\s+- +(?:id|require|ref|${EVIDENCE_KEYS.join('|')}):`;
const GATE = new RegExp(String.raw`^[ \t]*(gate):(?:[ \t]*\[|(?:[ \t]+#.*\n)?${CRITERION})`, 'dm');
const FOLDED_GATE = new RegExp(String.raw`(?:^|\s)(gate):${CRITERION}`, 'd');

/** A gate indented under `run: |` is part of the script to YAML, and the stage would have none. */
export function swallowedGate({ stages, report }: Draft): void {
  for (const { node } of stages) {
    if (node.entries.has('gate')) continue;
    for (const { value: text } of [...entries(node), ...entries(child(node, 'env'))]) {
      if (text.kind !== 'scalar' || text.style !== 'block') continue;
      const [start, end] = (GATE.exec(text.text) ?? FOLDED_GATE.exec(text.text))?.indices?.[1] ?? [];
      // A script may write a pipeline of its own, which has stages above its gate.
      if (start === undefined || end === undefined || /<<|\bstages:/.test(text.text.slice(0, start)))
        continue;
      const message =
        '"gate" is indented so far that it is part of the text above. It belongs to the stage: indent it less, in line with its "id".';
      report.add('misplaced-key', locate(report.source, text, { start, end }), message);
    }
  }
}
