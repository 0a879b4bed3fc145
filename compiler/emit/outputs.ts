// Outputs that an expression gives: a pipeline's and a group's.
import { fieldType, fits, nameOf } from '../expressions/types';
import type { Field, Fields, Template } from '../plan';
import { quote } from '../wording';
import { child, entries, type Node, type Scalar, scalar } from '../yaml/tree';
import type { Site } from './context';
import { emitValue } from './text';

export function emitValues(holder: Node, fields: Fields | undefined, site: Site): Record<string, Template> {
  return Object.fromEntries(
    entries(child(holder, 'outputs')).map(({ key: { text: name }, value }) => {
      const written = scalar(value, 'value');
      return [name, written ? emitOutput(name, written, fields?.[name], site) : []];
    }),
  );
}

function emitOutput(name: string, written: Scalar, field: Field | undefined, site: Site): Template {
  const { template, type } = emitValue(written, site);
  const wanted = field && fieldType(field, site.unsound);
  if (wanted && !fits(type, wanted)) {
    const found = nameOf(type) === nameOf(wanted) ? 'a list of something else' : nameOf(type);
    const message = `The output ${quote(name)} is declared as ${nameOf(wanted)}, but its value is ${found}. Change its "type", or the value.`;
    site.report.add('expression-type', written, message);
  }
  return template;
}
