import { type Draft, EVERY_INPUT, inputsRead } from '../emit/draft';
import { quote } from '../reporting/wording';
import { child, entries, items, type Node } from '../yaml/tree';

/** Keys whose expressions are compiled only when the file is run alone, not through `uses`. */
const FOR_RUNNING_ALONE = ['hooks', 'isolation', 'checkpoint'];

export function unusedInput({ node, used, stages, report }: Draft): void {
  const read = inputsRead(report);
  const hidden = stages.some(({ stage: { work } }) => work?.kind === 'prompt' && work.text.length === 0);
  if (report.failed || hidden || read.has(EVERY_INPUT)) return;
  if (used && FOR_RUNNING_ALONE.some((key) => mentionsInputs(child(node, key)))) return;
  for (const { key } of entries(child(node, 'inputs'))) {
    if (read.has(key.text) || report.has('missed-indent', key)) continue;
    const message = `Nothing reads the input ${quote(key.text)}. Read it as \${{ inputs.${key.text} }}, under "env" if it is for a script, or remove it.`;
    report.add('unused-input', key, message);
  }
}

function mentionsInputs(node: Node | undefined): boolean {
  if (node?.kind === 'scalar') return node.text.includes('inputs');
  return [...items(node), ...entries(node).map(({ value }) => value)].some(mentionsInputs);
}
