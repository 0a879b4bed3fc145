// Criteria that an agent judges.

import type { Result } from '../../../compiler/diagnostic';
import type { Agent } from '../../../compiler/plan';
import type { ActOf } from '../actions';
import type { Finding } from '../events';
import { longestTimeout } from '../gate-rules';
import { same } from '../plan-diff';
import { prepareAgent } from '../render/job';
import { gateOf } from '../requirements';
import { attemptOf, type StageState } from '../stage-state';
import type { State } from '../state';

/** One call judges all the open criteria that name this agent. */
export function judgeAct(state: State, node: StageState, agent: Agent): Result<ActOf<'judge'>> {
  const { verdicts, base } = attemptOf(node);
  const criteria = gateOf(node).filter(
    ({ id, evidence }) =>
      evidence.kind === 'judge' &&
      same(evidence.agent, agent) &&
      !verdicts.has(id) &&
      !standingFailure(node, id),
  );
  const prepared = prepareAgent(state, node, agent, longestTimeout(criteria));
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
      // A stage that is only a gate has no changes, and an empty diff would count against it.
      from: node.stage.work ? (node.base ?? base) : null,
      to: node.directory.tree,
    },
  };
}

/** A judge that failed these very files is not asked again, or enough tries would pass anything. */
export function standingFailure({ attempt, directory }: StageState, criterion: string): Finding | undefined {
  const earlier = attempt?.judged.get(criterion);
  return earlier?.tree && earlier.tree === directory.tree ? earlier : undefined;
}
