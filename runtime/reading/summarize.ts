import { runningMs } from '../core/budget';
import { branchOf } from '../core/decide/commits';
import { type Moment, openRequests, type State } from '../core/state';
import { resolveLocation, workingFolder } from '../store/run-location';
import type { RunSummary } from '../summary';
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

/** Why a paused run paused. Nothing starts once a run is pausing, so the cause lies after the last start. */
function whyPaused({ rest, tip, progress }: State): string {
  if (rest?.decided) return 'A decision was recorded, and the run has not been continued since.';
  for (let moment: Moment | null = tip; moment; moment = moment.parent) {
    const { event } = moment;
    if (event.type === 'stage-started' || event.type === 'work-started' || event.type === 'run-rewound')
      break;
    if (event.type !== 'stage-finished' && event.type !== 'checkpoint-taken') continue;
    const policy: string[] = progress.byPath.get(event.stage)?.stage.pause ?? [];
    if (event.type === 'checkpoint-taken') {
      if (event.state && policy.includes(event.name ?? ''))
        return `Stage ${event.stage} reached ${event.name}, where "checkpoint.pause" stops it.`;
    } else if (event.pause) {
      return event.status !== 'skipped' && policy.includes('after-stage')
        ? `Stage ${event.stage} finished, and "checkpoint.pause" stops the run there.`
        : `Stage ${event.stage} finished, which is as far as --until let it go.`;
    }
  }
  return 'It was asked to pause.';
}
