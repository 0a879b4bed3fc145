// Why a run that can do nothing more has come to rest.
import { overBudget } from '../budget';
import type { Rest } from '../events';
import { computeOutputs, runScope } from '../render/scope';
import type { State } from '../state';
import { openRequests } from '../state';

export function runOutcome(state: State): Rest {
  if (state.halt === 'cancel') return { status: 'cancelled' };
  if (state.halt === 'budget') return { status: 'failed', reason: overBudget(state) };
  const [stopped] = state.progress.stopped;
  if (stopped)
    return { status: 'failed', reason: `Stage ${stopped.path} failed: ${stopped.failure?.message}` };
  if (openRequests(state).length > 0) return { status: 'waiting' };
  if (state.progress.list.remaining > 0) return { status: 'paused' };
  const outputs = computeOutputs(state.plan.outputs, runScope(state));
  return outputs.ok
    ? { status: 'passed', outputs: outputs.value }
    : { status: 'failed', reason: outputs.message };
}
