// Criteria that an agent judges.

import type { Result } from '../../../compiler/diagnostic';
import type { Agent } from '../../../compiler/plan';
import type { ChangedChecks } from '../../summary';
import { type Action, type ActOf, record } from '../actions';
import type { Finding } from '../event-fields';
import { longestTimeout } from '../gate-rules';
import { CHANGED_CHECKS } from '../guard-findings';
import { courseFor } from '../limits';
import { same } from '../plan-diff';
import { backgroundForJudge, CALLED_FOR } from '../render/guard-messages';
import { prepareAgent } from '../render/job';
import { gateOf } from '../requirements';
import { attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';

/** One call judges all the open criteria that name this agent. */
export function judgeAct(state: State, node: StageState, agent: Agent): Result<ActOf<'judge'>> {
  const { verdicts, base, reentered } = attemptOf(node);
  const criteria = gateOf(node).filter(
    ({ id, evidence }) =>
      evidence.kind === 'judge' &&
      same(evidence.agent, agent) &&
      !verdicts.has(id) &&
      !standingFailure(node, id),
  );
  // A stage that is only a gate has no changes, and an empty diff would count against it.
  // So would a part of them, which is all that a redo has.
  const from = node.stage.work && !node.redone?.hasWork && !reentered ? (node.base ?? base) : null;
  return ask(state, node, agent, longestTimeout(criteria), { criteria, from, to: node.directory.tree });
}

/** Asks whether the stage's task calls for its change to the checks. */
export function guardJudgeAct(state: State, node: StageState, agent: Agent, checks: ChangedChecks): Action {
  const { path: stage } = node;
  const earlier = standingFailure(node, CHANGED_CHECKS);
  if (earlier)
    return record({ type: 'checks-judged', stage, ruling: { verdict: 'failed', message: earlier.message } });
  const criteria = [{ id: 'checks', text: CALLED_FOR }];
  const act = ask(state, node, agent, node.stage.timeoutMs, { criteria, from: checks.from, to: checks.to });
  if (!act.ok)
    return record({ type: 'checks-judged', stage, ruling: { verdict: 'error', message: act.message } });
  return {
    type: 'judge-checks',
    stage,
    judge: { ...act.value, context: backgroundForJudge(state, node, checks) },
  };
}

function ask(
  state: State,
  node: StageState,
  agent: Agent,
  timeoutMs: number | null,
  { criteria, from, to }: Pick<ActOf<'judge'>, 'criteria' | 'from' | 'to'>,
): Result<ActOf<'judge'>> {
  const course = courseFor(node, agent);
  if ('stop' in course) return { ok: false, message: course.stop.message };
  const prepared = prepareAgent(state, node, 'use' in course ? course.use : course.waitFor, timeoutMs);
  if (!prepared.ok) return prepared;
  const { job, agent: settings } = prepared.value;
  const permissions = { ...settings.permissions, edit: 'deny', delete: 'deny', move: 'deny' } as const;
  return {
    ok: true,
    value: {
      type: 'judge',
      stage: node.path,
      coverage: state.coverage,
      job: { ...job, container: null, feedback: '' },
      agent: { ...settings, permissions },
      criteria: criteria.map(({ id, text }) => ({ id, text })),
      from,
      to,
    },
  };
}

/** A judge that failed these very files is not asked again, or enough tries would pass anything. */
export function standingFailure({ attempt, directory }: StageState, criterion: string): Finding | undefined {
  const earlier = attempt?.judged.get(criterion);
  return earlier?.tree && earlier.tree === directory.tree ? earlier : undefined;
}
