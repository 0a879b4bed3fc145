// Checks a gate, one criterion at a time, and says when it has failed.

import { DECIDERS, deciderOf } from '../../../compiler/kinds';
import type { Criterion } from '../../../compiler/plan';
import { type Action, record } from '../actions';
import type { Failure } from '../event-fields';
import { decidedByPeople, inTiers, lastingVerdicts } from '../gate-rules';
import { gateOf } from '../requirements';
import { attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { gatherEvidence } from './evidence';
import { nextInGuard } from './guard';
import { failAttempt } from './retry';

export function nextInGate(state: State, node: StageState): Action | undefined {
  const { verdicts, staleVerdicts } = attemptOf(node);
  if (staleVerdicts) return record({ type: 'gate-restarted', stage: node.path, keep: verdictsToKeep(node) });
  for (const [index, tier] of inTiers(gateOf(node)).entries()) {
    // The guard is about the machine's passes, so it comes before anyone is asked about the work.
    const guarding = DECIDERS[index] === 'agent' ? nextInGuard(state, node) : undefined;
    if (guarding) return guarding;
    const open = tier.filter(({ id }) => !verdicts.has(id));
    const [next] = open;
    const failure = gateFailure(node, tier);
    // Machine checks all run, so that the feedback is whole. Nobody is asked about work that has failed.
    if (failure && (!next || failure.kind === 'error' || deciderOf(next.evidence.kind) === 'person')) {
      return failAttempt(node, failure);
    }
    if (next) return gatherEvidence(state, node, next, open);
  }
  return undefined;
}

/** The criteria whose verdicts are still valid, now that a person may have edited the files. */
function verdictsToKeep(node: StageState): string[] {
  const { staleVerdicts, treeAfterChecks, verdicts } = attemptOf(node);
  const same = treeAfterChecks === node.directory.tree;
  if (staleVerdicts === 'reopened')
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
