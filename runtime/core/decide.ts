// What a run does next.
import { evaluateCondition } from '../../compiler/expressions/evaluate';
import { type Act, type Action, type Recording, record } from './actions';
import { nextInStage } from './attempt';
import { rest } from './rest';
import { stageScope } from './scope';
import type { StageList, StageState, State } from './state';

/** The paths of the stages whose last act has not ended. */
export type Busy = Pick<ReadonlySet<string>, 'has' | 'size'>;

/** Either one event to record, or the acts to start, which are none while there is only waiting to do. */
export function decide(state: State, busy: Busy): Recording | Act[] {
  if (state.rest) return [];
  const acts: Act[] = [];
  for (const action of state.cancelling ? [] : nextInList(state, state.progress.list, busy)) {
    if (action.type === 'record') return action;
    acts.push(action);
  }
  return acts.length > 0 || busy.size > 0 ? acts : record({ type: 'run-rested', ...rest(state) });
}

function* nextInList(state: State, list: StageList, busy: Busy): Generator<Action> {
  for (const node of list.running) {
    const action = busy.has(node.path) ? null : nextInStage(state, node);
    if (action) yield action;
  }
  if (list.running.size > 0 || list.stopped.size > 0) return;
  const [node] = list.ready;
  if (node) yield enter(state, node);
}

function enter(state: State, node: StageState): Action {
  const stage = node.path;
  const condition = node.stage.if && evaluateCondition(node.stage.if, stageScope(state, node));
  if (condition && !condition.ok) {
    const failure = { kind: 'error', message: `if: ${condition.message}` } as const;
    return record({ type: 'stage-finished', stage, status: 'failed', failure, stops: true });
  }
  return condition?.value === false
    ? record({ type: 'stage-finished', stage, status: 'skipped' })
    : record({ type: 'stage-started', stage });
}
