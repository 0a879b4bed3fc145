import { runningMs } from '../core/budget';
import { branchOf } from '../core/constructs/branch';
import { openRequests } from '../core/requests';
import type { State } from '../core/state';
import { resolveLocation, workingFolder } from '../store/location';
import type { RunSummary } from '../summary';
import { whyPaused } from './pauses';
import { iso, summarizeStages } from './stages';

/** `unrested` is the status of a run that has not come to rest, which only its lock can tell. */
export function summarize(state: State, unrested: 'running' | 'interrupted'): RunSummary {
  const status = state.rest?.status ?? unrested;
  return {
    id: state.id,
    name: state.plan.name,
    status,
    reason: state.rest?.reason ?? (status === 'paused' ? whyPaused(state) : null),
    ...resolveLocation(state.dir, state.location),
    workspace: workingFolder(state.dir, state.location),
    dir: state.dir,
    started: iso(state.started),
    updated: iso(state.updated),
    runningMs: runningMs(state, state.updated),
    usage: { ...state.usage },
    branch: state.branch && branchOf(state.id),
    parent: state.ancestors.at(-1) ?? null,
    inputs: state.inputs,
    outputs: state.rest?.outputs ?? {},
    stages: summarizeStages(state, status),
    waiting: openRequests(state),
  };
}
