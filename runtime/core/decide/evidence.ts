// How each kind of evidence is gathered: at once, by an act, or from a person.

import { evaluateCondition, renderText } from '../../../compiler/expressions/evaluate';
import type { Criterion, Expression } from '../../../compiler/plan';
import { type Action, type Recording, record } from '../actions';
import type { Finding } from '../event-fields';
import { giveVerdict, hasFailedFirst } from '../gate-rules';
import { gateScope } from '../render/scope';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { checkAct } from './command-checks';
import { judgeAct, standingFailure } from './judge';

/** `open` are the criteria without a verdict, some of which one act may serve too. */
export function gatherEvidence(
  state: State,
  node: StageState,
  criterion: Criterion,
  open: Criterion[],
): Action {
  const { id, text, evidence } = criterion;
  const give = (verdict: Finding['verdict'], message?: string): Action =>
    giveVerdict(node, id, verdict, message);
  const isProvable = (other: Criterion): boolean => !other.failsFirst || hasFailedFirst(node, other);
  switch (evidence.kind) {
    case 'expect':
      return checkExpression(state, node, id, evidence.expression);
    case 'run':
    case 'tests':
      if (isProvable(criterion)) return checkAct(state, node, criterion, open.filter(isProvable), false);
      return give(
        'error',
        'It must fail first, and was added or changed after the work had begun. Rewind to before the stage.',
      );
    case 'judge': {
      const earlier = standingFailure(node, id);
      if (earlier) return give('failed', earlier.message);
      const act = judgeAct(state, node, evidence.agent);
      return act.ok ? act.value : give('error', act.message);
    }
    case 'approve': {
      const message = renderText(evidence.message ?? [text], gateScope(state, node));
      if (!message.ok) return give('error', message.message);
      const request = { kind: 'approval', message: message.value, criterion: id } as const;
      return record({ type: 'request-opened', stage: node.path, request });
    }
  }
}

function checkExpression(state: State, node: StageState, id: string, expression: Expression): Recording {
  const scope = gateScope(state, node);
  const result = evaluateCondition(expression, scope);
  if (!result.ok) return giveVerdict(node, id, 'error', result.message);
  if (result.value === true) return giveVerdict(node, id, 'passed');
  const outputs = JSON.stringify(scope.outputs);
  const seen = outputs === '{}' || outputs.length > 500 ? '' : ` The outputs were ${outputs}.`;
  return giveVerdict(node, id, 'failed', `"${expression.source ?? expression.cel}" is false.${seen}`);
}
