// What a run does next, and how it ends once it can do nothing more.

import { evaluateCondition } from '../../../compiler/expressions/evaluate';
import { type Act, type Recording, record, WAIT } from '../actions';
import { overBudget, overCost } from '../budget';
import { canLock, lockFor } from '../directory-locks';
import type { Rest } from '../event-fields';
import { lackOfSecrets } from '../render/job';
import { computeOutputs, runScope, stageScope } from '../render/scope';
import type { StageList, StageState } from '../stage-state';
import type { State } from '../state';
import { openRequests } from '../state';
import { nextInStage } from './attempt';
import { branchAct, reachResult } from './commits';
import { finishStage, stopStage } from './finish-stage';
import { hasRoom } from './groups-and-loops';
import { stopClockIfOnlyWaiting } from './limits';
import { awaitsRecheck, mayRecheck, recheckAtEnd } from './recheck';
import { restoreAct } from './restores';
import { untickAct } from './ticks';

/** The paths of the stages whose last act has not ended. Null is the run itself. */
export type Busy = Pick<ReadonlySet<string | null>, 'has' | 'size'>;

/** Either one event to record, or the acts to start, which are none while there is only waiting to do. */
export function decide(state: State, busy: Busy): Recording | Act[] {
  const { progress, halt } = state;
  if (state.rest || busy.has(null)) return [];
  if (!halt && progress.list.remaining > 0 && overCost(state))
    return record({ type: 'halt-requested', cause: 'budget' });
  const own =
    progress.restore && !halt ? restoreAct(null, progress.restore) : (branchAct(state) ?? untickAct(state));
  if (own) return [own];

  const acts: Act[] = [];
  const open = new Set([progress.list]);
  // Work whose start is recorded keeps its job slot, or a cancel would leave in doubt an effect that never began.
  const due = halt
    ? []
    : [...progress.running].filter(({ attempt, path }) => attempt?.live && !busy.has(path));
  let room = state.jobs - busy.size - due.length;
  for (const node of halt ? [] : progress.running) {
    const isFree = open.has(node.list) && !busy.has(node.path) && !awaitsRecheck(state, node);
    const action = isFree ? nextInStage(state, node) : WAIT;
    if (action === WAIT) continue;
    if (!('type' in action)) open.add(action);
    else if (action.type === 'record') {
      if (room > 0 || action.event.type !== 'work-started') return action;
    } else if (action.type === 'recheck') {
      // Alone, since the readers beside it must know of it before they are given more to do.
      if (room > 0 && mayRecheck(node, (other) => busy.has(other.path) || due.includes(other)))
        return [action];
    } else if (node.attempt?.live || room-- > 0) acts.push(action);
  }
  const next = halt || room <= 0 ? undefined : nextToStart(state, open);
  if (next) return enter(state, next);
  const stopClock = halt ? undefined : stopClockIfOnlyWaiting(state, busy, acts);
  if (stopClock) return stopClock;
  if (busy.size + acts.length > 0) return acts;
  const outcome = runOutcome(state);
  const last = outcome.status === 'passed' ? (recheckAtEnd(state) ?? commitResult(state)) : undefined;
  if (!last) return record({ type: 'run-rested', ...outcome });
  return last.type === 'record' ? last : [last];
}

function commitResult(state: State): Recording | Act | undefined {
  const { stale, tree } = state.progress.workspace;
  return state.location.worktree && stale && tree
    ? { type: 'save-workspace', stage: null }
    : reachResult(state);
}

/** The innermost lists go first, so that what has begun is finished before more is begun. */
function nextToStart(state: State, open: Set<StageList>): StageState | undefined {
  const { stopped, reopened } = state.progress;
  if (state.pausing || stopped.size > 0) return undefined;
  const again = [...reopened].filter(({ list, unmet }) => open.has(list) && unmet === 0);
  const fresh = [...open].reverse().flatMap((list) => (hasRoom(state, list) ? candidates(list) : []));
  return [...again, ...fresh].find((node) => canLock(node, lockFor(node)));
}

function enter(state: State, node: StageState): Recording {
  const test = node.attempt ? null : node.stage.if;
  const condition = test && evaluateCondition(test, stageScope(state, node));
  if (condition && !condition.ok)
    return stopStage(state, node, { kind: 'error', message: `if: ${condition.message}` });
  if (condition?.value === false) return finishStage(state, node, { status: 'skipped' });
  const lack = lackOfSecrets(state, node);
  return lack
    ? stopStage(state, node, { kind: 'error', message: lack })
    : record({ type: 'stage-started', stage: node.path });
}

/** The first ready stage for each kind of lock, in the order of the list. */
function candidates({ ready }: StageList): StageState[] {
  return Object.values(ready)
    .flatMap(({ nodes, head }) => nodes[head] ?? [])
    .sort((a, b) => a.order - b.order);
}

function runOutcome(state: State): Rest {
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
