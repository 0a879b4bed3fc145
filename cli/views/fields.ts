import type { Field, Fields, Values } from '../../compiler/plan';
import { valueText } from '../../compiler/reporting/wording';
import { table } from '../terminal/layout';
import { dim, type Line, WRAP } from '../terminal/line';
import { oneLine } from './text';

const LONGEST_VALUE = 200;

export function valueLines(values: Values): Line[] {
  return table(
    Object.entries(values).map(([name, value]) => {
      const text = valueText(value);
      const cut = text.length > LONGEST_VALUE ? [dim('… (--json has the rest)')] : [];
      return [[name], [text.slice(0, LONGEST_VALUE), ...cut]];
    }),
  );
}

function typeText(field: Field): string {
  const type = field.enum?.map(valueText).join(' | ') ?? field.type;
  return field.default === undefined ? type : `${type}, default ${JSON.stringify(field.default)}`;
}

export function fieldLines(fields: Fields): Line[] {
  return table(
    Object.entries(fields).map(([name, field]) => [
      [name],
      [dim(typeText(field))],
      [WRAP, oneLine(field.description ?? '')],
    ]),
  );
}
