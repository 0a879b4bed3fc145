import type { Draft } from '../emit/draft';
import { quote } from '../reporting/wording';
import { child, entries, isIncomplete, validKey } from '../yaml/tree';

/** A group's outputs are computed, and any other stage's are given by its work. */
export function outputValue({ stages, report }: Draft): void {
  for (const { node, declaration } of stages) {
    if (isIncomplete(node)) continue;
    for (const { key, value: field } of entries(child(node, 'outputs'))) {
      const value = validKey(field, 'value');
      if (value && !declaration.inside) {
        const giver = node.entries.has('uses') ? 'the file that the stage uses' : "the stage's work";
        report.add('no-effect', value, `"value" has no effect here: ${giver} gives this output. Remove it.`);
      }
      const hidden = field.kind === 'broken' || (field.kind === 'mapping' && isIncomplete(field));
      if (!declaration.inside || child(field, 'value') || hidden || child(node, 'stages')?.kind === 'broken')
        continue;
      const message = `A group has no work of its own to give ${quote(key.text)}. Add a "value", such as stages.ID.outputs.NAME.`;
      report.add('missing-key', key, message);
    }
  }
}
