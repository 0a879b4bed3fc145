import type { Result } from '../../compiler/diagnostic';
import { renderValue, type Scope } from '../../compiler/expressions/evaluate';
import type { ComputedField, Json, Values } from '../../compiler/plan';
import { checkField } from '../../compiler/values/fields';

/** The outputs of a run or a group. */
export function computeOutputs(fields: Record<string, ComputedField>, scope: Scope): Result<Values> {
  const entries: [string, Json][] = [];
  for (const [name, field] of Object.entries(fields)) {
    const rendered = renderValue(field.value, scope);
    const checked = rendered.ok ? checkField(field, rendered.value) : rendered;
    if (!checked.ok) return { ok: false, message: `outputs.${name}: ${checked.message}` };
    entries.push([name, checked.value]);
  }
  return { ok: true, value: Object.fromEntries(entries) };
}
