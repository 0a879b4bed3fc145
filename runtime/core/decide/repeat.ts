// A stage that is done in rounds, one after another, until a condition holds.

import { evaluateCondition } from '../../../compiler/expressions/evaluate';
import type { Repeat } from '../../../compiler/plan';
import { type Action, record } from '../actions';
import { MOST_INSTANCES, TOO_MANY } from '../instances';
import { gateScope, readableOutputs } from '../render/scope';
import { attemptOf, type StageList, type StageState } from '../stage-state';
import type { State } from '../state';
import { outcomeOf } from './inner-stages';
import { failAttempt } from './retry';

export function nextInRepeat(state: State, node: StageState, { until, max }: Repeat): Action | StageList {
  const { path: stage, directory } = node;
  const { inside } = attemptOf(node);
  const another = (): Action =>
    state.progress.instances < MOST_INSTANCES
      ? record({ type: 'round-added', stage })
      : failAttempt(node, { kind: 'error', message: `repeat: ${TOO_MANY}` });
  const rounds = inside?.list.members.size ?? 0;
  const latest = inside?.list.members.get(String(rounds - 1));
  if (!inside || !latest) return another();

  const outcome = outcomeOf(state, inside.list);
  if (outcome !== 'done') return outcome ? failAttempt(node, outcome) : inside.list;
  if (latest.failure)
    return failAttempt(node, {
      kind: 'work',
      message: `Stage ${latest.path} failed: ${latest.failure.message}`,
    });
  const outputs = readableOutputs(latest);
  const met = evaluateCondition(until, { ...gateScope(state, latest), outputs });
  if (!met.ok) return failAttempt(node, { kind: 'error', message: `until: ${met.message}` });
  if (met.value) return record({ type: 'work-finished', stage, outputs, tree: directory.tree });
  if (rounds - inside.earlierRounds < max) return another();
  const message = `"${until.source ?? until.cel}" was still false after ${rounds} ${rounds === 1 ? 'round' : 'rounds'}.`;
  return failAttempt(node, { kind: 'work', message });
}
