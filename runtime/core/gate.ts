// Checks a gate, one criterion at a time.
import { evaluateCondition, renderText } from '../../compiler/expressions/evaluate';
import type { Criterion } from '../../compiler/plan';
import { type Action, record } from './actions';
import { judgeAct, standingFailure } from './agents/judge';
import { failAttempt } from './ending';
import type { Failure, Finding } from './events';
import { prepareJob } from './job';
import { gateScope } from './scope';
import { attemptOf, type StageState, type State } from './state';
import { decidedByPeople, inTiers, lastingVerdicts } from './verdicts';

/** Undefined once every criterion has passed. */
export function nextInGate(state: State, node: StageState): Action | undefined {
  const { verdicts, recheck } = attemptOf(node);
  if (recheck) return record({ type: 'gate-restarted', stage: node.path, keep: standing(node) });
  for (const tier of inTiers(node.stage.gate)) {
    const open = tier.find(({ id }) => !verdicts.has(id));
    const failure = gateFailure(node, tier);
    // Machine checks all run, so that the feedback is whole. Nobody is asked about work that has failed.
    if (failure && (!open || failure.kind === 'error' || open.evidence.kind === 'approve')) {
      return failAttempt(node, failure);
    }
    if (open) return gather(state, node, open);
  }
  return undefined;
}

/** The verdicts that still hold now that a person has had the files. */
function standing(node: StageState): string[] {
  const { recheck, checked, verdicts } = attemptOf(node);
  const same = checked === node.place.tree;
  if (recheck === 'reopened') return !same ? [] : checked ? lastingVerdicts(node) : decidedByPeople(node);
  // Without file checkpoints nothing shows that the files are the ones that were checked.
  return same && checked ? [...verdicts.keys()] : decidedByPeople(node);
}

function gateFailure(node: StageState, tier: Criterion[]): Failure | undefined {
  const { verdicts } = attemptOf(node);
  const failed = tier.flatMap(({ id }) => {
    const finding = verdicts.get(id);
    return finding && finding.verdict !== 'passed' ? [{ id, ...finding }] : [];
  });
  const error = failed.find(({ verdict }) => verdict === 'error');
  if (error)
    return { kind: 'error', message: `Criterion ${error.id} could not be checked: ${error.message}` };
  const [first] = failed;
  if (!first) return undefined;
  const ids = failed.map(({ id }) => id).join(', ');
  const subject = failed.length === 1 ? 'Criterion' : 'Criteria';
  return {
    kind: 'gate',
    message: `${subject} ${ids} ${first.by ? `was rejected by ${first.by}` : 'failed'}.`,
  };
}

function gather(state: State, node: StageState, { id, text, evidence, timeoutMs }: Criterion): Action {
  const stage = node.path;
  const { tree } = node.place;
  const give = (verdict: Finding['verdict'], message?: string): Action =>
    record({ type: 'verdict-given', stage, criterion: id, verdict, message, tree, after: tree });

  switch (evidence.kind) {
    case 'expect': {
      const scope = gateScope(state, node);
      const result = evaluateCondition(evidence.expression, scope);
      if (!result.ok) return give('error', result.message);
      if (result.value === true) return give('passed');
      const outputs = JSON.stringify(scope.outputs);
      const seen = outputs === '{}' || outputs.length > 500 ? '' : ` The outputs were ${outputs}.`;
      return give('failed', `"${evidence.expression.source ?? evidence.expression.cel}" is false.${seen}`);
    }
    case 'run': {
      const job = prepareJob(state, node, evidence.command, timeoutMs);
      return job.ok
        ? { type: 'check', stage, criterion: id, job: job.value, tree }
        : give('error', job.message);
    }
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
