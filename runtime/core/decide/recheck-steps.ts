// The commands and judges of a recheck. Criteria that share a command share its run, whichever stages they are in.

import { hash } from 'node:crypto';
import type { Result } from '../../../compiler/diagnostic';
import { groupBy } from '../../../compiler/group-by';
import type { Criterion } from '../../../compiler/plan';
import { withFallbacks } from '../../../compiler/stage-walk';
import type { ActOf, RecheckStep } from '../actions';
import type { Tree } from '../event-fields';
import { longestTimeout } from '../gate-rules';
import { resultOn } from '../proofs';
import { gateOf } from '../requirements';
import { attemptOf } from '../stage-queries';
import type { Directory, Proof, StageState } from '../stage-state';
import type { State } from '../state';
import { looksForChanges } from '../test-lists';
import { joined } from '../unaccepted';
import { checkAct } from './command-checks';
import { judgeAct } from './judge';

type Check = ActOf<'check' | 'judge'>;

/** The variables that differ between stages whose commands are otherwise alike. */
const OF_ITS_STAGE = /PAWL_(STAGE|ATTEMPT|OUTPUT|FEEDBACK|ARTIFACTS|IDEMPOTENCY_KEY)/;

/** For a stage that passes: the key of each criterion that is to be checked again. */
export function recheckKeys(state: State, node: StageState): { rechecks?: Record<string, string> } {
  const keys = gateOf(node)
    .filter(({ recheck }) => recheck)
    .map((criterion) => {
      const act = actFor(state, node, criterion);
      const own = act.ok && act.value.type === 'check' && act.value.criteria[0];
      // Of a baseline only the tests that it excuses count, since those that passed differ from stage to stage.
      // As written too, since a fork may give other values to expressions that agree now.
      const parts = own
        ? [
            commandOf(act.value),
            own.match,
            own.baseline?.failed,
            own.baseline?.skipped,
            criterion.evidence,
            node.stage.env,
          ]
        : [node.path, attemptOf(node).position, criterion.id];
      return [criterion.id, hash('sha256', JSON.stringify(parts)).slice(0, 24)];
    });
  return keys.length > 0 ? { rechecks: Object.fromEntries(keys) } : {};
}

export function recheckSteps(
  state: State,
  proofs: Proof[],
  tree: Tree,
  files: string,
): Result<RecheckStep[]> {
  const each: { proof: Proof; act: Check }[] = [];
  for (const proof of proofs) {
    const { node, criterion } = proof;
    const act = actFor(state, node, criterion);
    if (!act.ok) {
      const message = `Criterion ${criterion.id} of stage ${node.path} could not be checked again: ${act.message}`;
      return { ok: false, message };
    }
    each.push({ proof, act: act.value.type === 'judge' ? { ...act.value, to: tree } : act.value });
  }
  const groups = [...groupBy(each, ({ act }) => commandOf(act)).values()];
  return { ok: true, value: groups.flatMap((group) => stepFor(group, files) ?? []) };
}

/** A later stage with no gate can weaken the very checks that a recheck runs. */
export function unguardedWork(
  { progress }: State,
  { tree, unaccepted }: Directory,
  proofs: Proof[],
  steps: RecheckStep[],
): ActOf<'recheck'>['unguarded'] {
  const passedAt = (node: StageState | undefined): number =>
    node?.proofs?.passedAt ?? Number.POSITIVE_INFINITY;
  const since = proofs.reduce((first, { node }) => Math.min(first, passedAt(node)), Number.POSITIVE_INFINITY);
  const earlier = joined(unaccepted.filter(({ stage }) => passedAt(progress.byPath.get(stage)) > since));
  const commands = steps.flatMap(({ act: { type, job }, criteria }) => {
    const invocation = { command: job.command, env: job.env, cwd: job.cwd };
    return type === 'check' ? { criteria: criteria.map(({ name }) => name), invocation } : [];
  });
  if (!tree || earlier.length === 0 || commands.length === 0) return null;
  const paths = [...new Set(proofs.flatMap(({ node }) => node.stage.guard.paths))];
  const enforced = proofs.some(({ node }) => looksForChanges(node));
  return { request: { tree, earlier, own: [], paths, commands }, enforced };
}

/** It runs as the first stage's check, and so with that stage's folder and log. */
function stepFor(group: { proof: Proof; act: Check }[], files: string): RecheckStep | undefined {
  const first = group[0]?.act;
  if (!first) return undefined;
  const criteria = group.map(({ proof: { node, criterion, check } }) => ({
    name: node.path === first.stage ? criterion.id : `${node.path} ${criterion.id}`,
    stage: node.path,
    id: criterion.id,
    key: check.key,
    failedBefore: resultOn(check, files, criterion.recheck === 'clean')?.verdict === 'failed',
  }));
  // The time that its groups had left is long gone.
  const timeoutMs = longestTimeout(group.map(({ proof }) => proof.criterion));
  const job = { ...first.job, timeoutMs, recheck: true };
  const shared = group.map(({ act }, at) => ({ ...act.criteria[0], id: criteria[at]?.name }));
  const limit = first.type === 'check' && { leftMs: Number.POSITIVE_INFINITY };
  return {
    act: { ...first, ...limit, job, criteria: shared } as Check,
    criteria,
    waitMs: waitOf(first, group),
  };
}

function waitOf(act: Check, group: { proof: Proof }[]): number | undefined {
  const agents = group.flatMap(
    ({
      proof: {
        criterion: { evidence },
      },
    }) => (evidence.kind === 'judge' ? withFallbacks(evidence.agent) : []),
  );
  return agents.find(({ name }) => act.type === 'judge' && name === act.agent.name)?.waitMs;
}

function actFor(state: State, node: StageState, criterion: Criterion): Result<Check> {
  const { evidence } = criterion;
  if (evidence.kind === 'judge') {
    // A judge is asked about the criteria that have no verdict.
    const attempt = {
      ...attemptOf(node),
      verdicts: new Map(),
      judged: new Map(),
      limits: state.progress.rechecks.limits,
    };
    return judgeAct(state, { ...node, attempt, stage: { ...node.stage, gate: [criterion] } }, evidence.agent);
  }
  const action = checkAct(state, node, criterion, [criterion], false);
  if (action.type === 'check') return { ok: true, value: action };
  const why = action.type === 'record' && action.event.type === 'verdict-given' && action.event.message;
  return { ok: false, message: why || 'It has no command.' };
}

/** The same for checks that one process can serve. A judge is shown one stage's changes. */
function commandOf(act: Check): string {
  const { command, env, cwd, container, secrets, stage } = act.job;
  if (act.type === 'judge') return JSON.stringify([stage, command, env, act.agent]);
  const text = JSON.stringify([
    command,
    env,
    cwd,
    container,
    [...new Set(secrets)].sort(),
    act.evidence,
    act.report,
    act.retry,
  ]);
  return OF_ITS_STAGE.test(text) ? `${stage} ${text}` : text;
}
