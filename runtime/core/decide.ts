// What a run does next.
import { evaluateCondition } from '../../compiler/expressions/evaluate';
import { type Act, type Action, type Recording, record } from './actions';
import { nextInStage } from './attempt';
import { finishStage } from './ending';
import { lackOfSecrets } from './job';
import { rest } from './rest';
import { restoreAct } from './restores';
import { stageScope } from './scope';
import type { StageList, StageState, State } from './state';

/** The paths of the stages whose last act has not ended. Null is the run itself. */
export type Busy = Pick<ReadonlySet<string | null>, 'has' | 'size'>;

/** Either one event to record, or the acts to start, which are none while there is only waiting to do. */
export function decide(state: State, busy: Busy): Recording | Act[] {
  if (state.rest) return [];
  const { list, restore } = state.progress;
  if (restore && !state.halt) return busy.size > 0 ? [] : [restoreAct(null, restore)];
  const acts: Act[] = [];
  for (const action of state.halt ? [] : nextInList(state, list, busy)) {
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
  if (list.running.size > 0 || list.stopped.size > 0 || state.pausing) return;
  const [node] = list.ready;
  if (node) yield enter(state, node);
}

function enter(state: State, node: StageState): Action {
  const stop = (message: string): Action =>
    finishStage(state, node, { status: 'failed', failure: { kind: 'error', message }, stops: true });
  const condition = node.stage.if && evaluateCondition(node.stage.if, stageScope(state, node));
  if (condition && !condition.ok) return stop(`if: ${condition.message}`);
  if (condition?.value === false) return finishStage(state, node, { status: 'skipped' });
  const lack = lackOfSecrets(state, node);
  return lack ? stop(lack) : record({ type: 'stage-started', stage: node.path });
}
