// Checks a gate, one criterion at a time.
import { evaluateCondition, renderText } from '../../../compiler/expressions/evaluate';
import type { Criterion, Expression } from '../../../compiler/plan';
import { type Action, type Recording, record } from '../actions';
import type { Failure, Finding } from '../events';
import { gateScope } from '../render/scope';
import { gateOf } from '../requirements';
import { attemptOf, type StageState, type State } from '../state';
import { decidedByPeople, giveVerdict, hasFailedFirst, inTiers, lastingVerdicts } from '../verdicts';
import { checkAct } from './command-checks';
import { judgeAct, standingFailure } from './judge';
import { failAttempt } from './retry';

/** Undefined once every criterion has passed. */
export function nextInGate(state: State, node: StageState): Action | undefined {
  const { verdicts, recheck } = attemptOf(node);
  if (recheck) return record({ type: 'gate-restarted', stage: node.path, keep: verdictsToKeep(node) });
  for (const tier of inTiers(gateOf(node))) {
    const open = tier.filter(({ id }) => !verdicts.has(id));
    const [next] = open;
    const failure = gateFailure(node, tier);
    // Machine checks all run, so that the feedback is whole. Nobody is asked about work that has failed.
    if (failure && (!next || failure.kind === 'error' || next.evidence.kind === 'approve')) {
      return failAttempt(node, failure);
    }
    if (next) return gatherEvidence(state, node, next, open);
  }
  return undefined;
}

/** The verdicts that still hold now that a person has had the files. */
function verdictsToKeep(node: StageState): string[] {
  const { recheck, treeAfterChecks, verdicts } = attemptOf(node);
  const same = treeAfterChecks === node.directory.tree;
  if (recheck === 'reopened')
    return !same ? [] : treeAfterChecks ? lastingVerdicts(node) : decidedByPeople(node);
  // Without file checkpoints nothing shows that the files are the ones that were checked.
  return same && treeAfterChecks ? [...verdicts.keys()] : decidedByPeople(node);
}

function gateFailure(node: StageState, tier: Criterion[]): Failure | undefined {
  const { verdicts, number } = attemptOf(node);
  const failed = tier.flatMap(({ id, advisory, onFail }) => {
    const finding = verdicts.get(id);
    return finding && finding.verdict !== 'passed' && !advisory ? [{ id, onFail, ...finding }] : [];
  });
  const error = failed.find(({ verdict }) => verdict === 'error');
  if (error)
    return { kind: 'error', message: `Criterion ${error.id} could not be checked: ${error.message}` };
  const [first] = failed;
  if (!first) return undefined;
  const ids = failed.map(({ id }) => id).join(', ');
  const subject = failed.length === 1 ? 'Criterion' : 'Criteria';
  const message = `${subject} ${ids} ${first.by ? `was rejected by ${first.by}` : 'failed'}.`;
  const stopper = failed.find(({ onFail }) => onFail === 'stop');
  // A resume that checks an old attempt again gives a new round, whatever stopped it.
  if (!stopper || number === node.earlierAttempts) return { kind: 'gate', message };
  const why = `${failed.length === 1 ? 'It' : `Criterion ${stopper.id}`} has "on-fail: stop", so nothing is retried.`;
  return { kind: 'gate', message: `${message} ${why}`, final: true };
}

function gatherEvidence(state: State, node: StageState, criterion: Criterion, open: Criterion[]): Action {
  const { id, text, evidence } = criterion;
  const stage = node.path;
  const give = (verdict: Finding['verdict'], message?: string): Action =>
    giveVerdict(node, id, verdict, message);
  const isProvable = (other: Criterion): boolean => !other.failsFirst || hasFailedFirst(node, other);

  switch (evidence.kind) {
    case 'expect':
      return expectation(state, node, id, evidence.expression);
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
      return record({ type: 'request-opened', stage, request });
    }
  }
}

export function expectation(state: State, node: StageState, id: string, expression: Expression): Recording {
  const scope = gateScope(state, node);
  const result = evaluateCondition(expression, scope);
  if (!result.ok) return giveVerdict(node, id, 'error', result.message);
  if (result.value === true) return giveVerdict(node, id, 'passed');
  const outputs = JSON.stringify(scope.outputs);
  const seen = outputs === '{}' || outputs.length > 500 ? '' : ` The outputs were ${outputs}.`;
  return giveVerdict(node, id, 'failed', `"${expression.source ?? expression.cel}" is false.${seen}`);
}
