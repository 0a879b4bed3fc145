// Why a run that can do nothing more has come to rest.
import { renderValue, type Scope } from '../../compiler/expressions/evaluate';
import { checkField } from '../../compiler/fields';
import type { ComputedField, Json, Values } from '../../compiler/plan';
import type { Result } from '../../compiler/result';
import { overBudget } from './budget';
import type { Rest } from './events';
import { openRequests } from './requests';
import { runScope } from './scope';
import type { State } from './state';

export function rest(state: State): Rest {
  const { list } = state.progress;
  if (state.halt === 'cancel') return { status: 'cancelled' };
  if (state.halt === 'budget') return { status: 'failed', reason: overBudget(state) };
  const [stopped] = list.stopped;
  if (stopped)
    return { status: 'failed', reason: `Stage ${stopped.path} failed: ${stopped.failure?.message}` };
  if (openRequests(state).length > 0) return { status: 'waiting' };
  if (list.remaining > 0) return { status: 'paused' };
  const outputs = computeOutputs(state.plan.outputs, runScope(state));
  return outputs.ok
    ? { status: 'passed', outputs: outputs.value }
    : { status: 'failed', reason: outputs.message };
}

function computeOutputs(fields: Record<string, ComputedField>, scope: Scope): Result<Values> {
  const entries: [string, Json][] = [];
  for (const [name, field] of Object.entries(fields)) {
    const rendered = renderValue(field.value, scope);
    const checked = rendered.ok ? checkField(field, rendered.value) : rendered;
    if (!checked.ok) return { ok: false, message: `outputs.${name}: ${checked.message}` };
    entries.push([name, checked.value]);
  }
  return { ok: true, value: Object.fromEntries(entries) };
}
