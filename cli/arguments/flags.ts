import type { Fields, Values } from '../../compiler/plan';
import { resolveFields } from '../../compiler/values/fields';
import type { Target } from '../../runtime/operations/rewind';
import { refusal } from '../failure';

/** Reads the values of `-i name=value`. */
export function readAssignments(
  assignments: string[] = [],
  flag = '-i',
  noun = 'name',
): Record<string, string> {
  const values = new Map<string, string>();
  for (const assignment of assignments) {
    const equals = assignment.indexOf('=');
    if (equals < 1) throw refusal('usage', `${flag} takes ${noun}=value, but got "${assignment}".`);
    const name = assignment.slice(0, equals);
    if (values.has(name))
      throw refusal('usage', `${flag} gives "${name}" twice. Give it once; a list is written as JSON.`);
    values.set(name, assignment.slice(equals + 1));
  }
  return Object.fromEntries(values);
}

/** Checks only the inputs given with `-i`. None is required, since a gate seldom reads them all. */
export function givenInputs(fields: Fields, assignments: string[] | undefined): Values {
  const text = readAssignments(assignments);
  const known = Object.keys(text).every((name) => Object.hasOwn(fields, name));
  const given = known
    ? Object.fromEntries(Object.entries(fields).filter(([name]) => Object.hasOwn(text, name)))
    : fields;
  const inputs = resolveFields(given, { text }, 'input');
  if (!inputs.ok) throw refusal('invalid-input', inputs.messages.join('\n'));
  return inputs.value;
}

export interface TargetFlags {
  before?: string;
  to?: string;
}

/** The point that `rewind` and `fork` go back to. */
export function targetOf({ before, to }: TargetFlags, id: string | undefined): Target {
  if (before !== undefined && to === undefined) return { before };
  if (to !== undefined && before === undefined) return { to };
  throw refusal('usage', 'Give either --before STAGE or --to CHECKPOINT.', [
    { args: ['history', ...(id === undefined ? [] : [id])], purpose: 'see the checkpoints' },
  ]);
}
