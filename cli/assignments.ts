import { refusal } from './failure';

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
