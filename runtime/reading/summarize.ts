// What a reader sees of a run, and of each of its stages.

import { kindOf } from '../../compiler/kinds';
import type { Criterion, Stage } from '../../compiler/plan';
import { runningMs } from '../core/budget';
import { cautionsOf } from '../core/cautions';
import { branchOf } from '../core/decide/commits';
import { hasFailedFirst } from '../core/gate-rules';
import { awaitedLimit, fallbackOf } from '../core/limits';
import { recheckOf } from '../core/proofs';
import { gateOf } from '../core/requirements';
import { ancestorsOf, childrenOf, outputsOf, replyOf } from '../core/stage-queries';
import type { StageState } from '../core/stage-state';
import { type Moment, openRequests, type State, startOf } from '../core/state';
import { workingMs } from '../core/working-time';
import { resolveLocation, workingFolder } from '../store/run-location';
import { readRemoteNote } from '../store/shared/note';
import type {
  CriterionSummary,
  RemoteSummary,
  RunStatus,
  RunSummary,
  StageStatus,
  StageSummary,
} from '../summary';
import { hasChangedSince, type PlannedCriterion } from './changed-since';
import { swappedFilesNote } from './swapped-files';

/** `unrested` is the status of a run that has not come to rest, which only its lock can tell. */
export function summarize(state: State, unrested: 'running' | 'interrupted'): RunSummary {
  const status = state.rest?.status ?? unrested;
  // Work goes on between events.
  const now = status === 'running' ? Date.now() : state.updated;
  return {
    id: state.id,
    name: state.plan.name,
    status,
    reason: reasonFor(state, status),
    stopping: status === 'running' ? stoppingOf(state) : null,
    ...resolveLocation(state.dir, state.location),
    workspace: workingFolder(state.dir, state.location),
    dir: state.dir,
    started: iso(state.started),
    updated: iso(state.updated),
    runningMs: runningMs(state, state.updated),
    workingMs: workingMs(state, state, now),
    usage: { ...state.usage },
    branch: state.branch && branchOf(state.id),
    base: state.branch && {
      workspace: resolveLocation(state.dir, state.location).workspace,
      branch: startOf(state).baseBranch ?? null,
      commit: state.branch.base,
    },
    parent: state.ancestors.at(-1) ?? null,
    inputs: state.inputs,
    outputs: state.rest?.outputs ?? {},
    stages: summarizeStages(state, status, now),
    waiting: openRequests(state),
    cautions: cautionsOf(state),
    ...(state.remote !== null && { remote: summarizeRemote(state.dir, state.remote) }),
  };
}

export function summarizeRemote(dir: string, name: string): RemoteSummary {
  const { push, problem = null, view } = readRemoteNote(dir) ?? {};
  return {
    name: view?.remote ?? name,
    machine: push?.machine ?? null,
    pushed: push ? iso(push.time) : null,
    problem,
  };
}

function stoppingOf({ halt, pausing }: State): RunSummary['stopping'] {
  if (halt) return halt === 'cancel' ? halt : null;
  return pausing ? 'pause' : null;
}

function reasonFor(state: State, status: RunStatus): string | null {
  const reason = state.rest?.reason ?? (status === 'paused' ? whyPaused(state) : null);
  const swapped = status === 'running' ? undefined : swappedFilesNote(state);
  return reason && swapped ? `${reason} ${swapped}` : (swapped ?? reason);
}

/** Why a paused run paused. Nothing starts once a run is pausing, so the cause lies after the last start. */
function whyPaused({ rest, tip, progress }: State): string {
  if (rest?.decided) return 'A decision was recorded, and the run has not been continued since.';
  for (let moment: Moment | null = tip; moment; moment = moment.parent) {
    const { event } = moment;
    if (event.type === 'stage-started' || event.type === 'work-started' || event.type === 'run-rewound')
      break;
    if (event.type !== 'stage-finished' && event.type !== 'checkpoint-taken') continue;
    const policy: string[] = progress.byPath.get(event.stage)?.stage.pause ?? [];
    if (event.type === 'checkpoint-taken') {
      if (event.state && policy.includes(event.name ?? ''))
        return `Stage ${event.stage} reached ${event.name}, where "checkpoint.pause" stops it.`;
    } else if (event.pause) {
      return event.status !== 'skipped' && policy.includes('after-stage')
        ? `Stage ${event.stage} finished, and "checkpoint.pause" stops the run there.`
        : `Stage ${event.stage} finished, which is as far as --until let it go.`;
    }
  }
  return 'It was asked to pause.';
}

/** Each stage, followed by what is inside it. */
function summarizeStages(state: State, run: RunStatus, now: number): StageSummary[] {
  const { list, running, stopped } = state.progress;
  // A stage that holds others stays open for a resume, and shows what has become of them.
  const derived = new Map<StageState, StageStatus>();
  const waiting =
    run === 'running' || run === 'cancelled' ? [] : [...running].filter(({ attempt }) => attempt?.request);
  for (const group of waiting.flatMap(ancestorsOf)) derived.set(group, 'waiting');
  for (const group of run === 'running' ? [] : [...stopped].flatMap(ancestorsOf))
    derived.set(group, 'failed');

  const visit = (node: StageState): StageSummary[] => {
    const summary = summarizeStage(state, node, state.halt && run === 'failed' ? 'cancelled' : run, now);
    summary.changedSince = state.plan !== startOf(state).plan && hasChangedSince(node, state.plan);
    summary.status = derived.get(node) ?? summary.status;
    return [
      summary,
      ...(node.attempt?.inside ? childrenOf(node).flatMap(visit) : unreached(state, node.stage, summary)),
    ];
  };
  return [...list.members.values()].flatMap(visit);
}

/** The stages of a group that has not been entered. */
function unreached(state: State, { work }: Stage, parent: StageSummary): StageSummary[] {
  return (work?.kind === 'group' ? work.stages : []).flatMap((stage) => {
    const summary = blank(state, stage, `${parent.id}/${stage.id}`, parent.id);
    if (parent.status === 'skipped') summary.status = 'skipped';
    return [summary, ...unreached(state, stage, summary)];
  });
}

function blank({ stageUsage }: State, stage: Stage, id: string, parent: string | null): StageSummary {
  return {
    id,
    name: stage.name,
    kind: kindOf(stage),
    parent,
    status: 'pending',
    attempts: 0,
    maxAttempts: stage.retry.attempts,
    started: null,
    finished: null,
    workingMs: 0,
    changedSince: false,
    reason: null,
    outputs: {},
    reply: null,
    limit: null,
    fallback: null,
    worker: null,
    messages: [],
    usage: { ...stageUsage.get(id) },
    criteria: stage.gate.map((criterion) => summarizeCriterion(null, criterion)),
  };
}

export function summarizeStage(
  state: State,
  node: StageState,
  run: RunStatus,
  now = state.updated,
): StageSummary {
  const { stage, attempt, started, finished } = node;
  const awaited = run === 'running' || run === 'interrupted' ? awaitedLimit(node) : undefined;
  return {
    ...blank(state, stage, node.path, node.list.parent?.path ?? null),
    status: stageStatus(node, run),
    attempts: attempt?.number ?? node.redone?.attempts ?? 0,
    maxAttempts: Math.max(node.earlierAttempts + stage.retry.attempts, attempt?.number ?? 0),
    started: started === null ? null : iso(started),
    finished: finished === null ? null : iso(finished),
    workingMs: workingMs(state, node, now),
    reason: (node.failure ?? attempt?.ending?.failure)?.message ?? null,
    outputs: outputsOf(node),
    reply: replyOf(node),
    limit: awaited
      ? { agent: awaited.waitFor.name, message: awaited.limit.message, until: iso(awaited.limit.retryAt) }
      : null,
    fallback: fallbackOf(node),
    worker: workerOf(node),
    messages: node.messages,
    criteria: gateOf(node).map((criterion) => summarizeCriterion(node, criterion)),
  };
}

function workerOf({ directory, status }: StageState): StageSummary['worker'] {
  const worker = directory.worktree?.worker;
  if (!worker || status === 'skipped' || status === 'pending') return null;
  return worker.assigned || status === 'running'
    ? { queue: worker.queue, name: worker.assigned?.name ?? null }
    : null;
}

export function summarizeCriterion(
  node: StageState | null,
  criterion: Criterion,
  again = node && recheckOf(node, criterion.id),
): CriterionSummary {
  const { id, text, evidence, ref, advisory } = criterion;
  const finding = again ?? node?.attempt?.verdicts.get(id);
  const approved = finding?.verdict === 'passed' ? (node?.approvedChecks ?? []) : [];
  const approvals = approved.flatMap(({ criterion: about, note }) => (about === id ? note : []));
  return {
    id,
    text,
    evidence: evidence.kind,
    verdict: finding?.verdict ?? 'pending',
    tree: finding?.tree ?? null,
    message:
      approvals.length > 0
        ? [finding?.message ?? [], ...approvals].flat().join(' ')
        : (finding?.message ?? null),
    output: finding?.output ?? null,
    by: finding?.by ?? null,
    via: finding?.via ?? null,
    ref: ref && 'id' in ref ? ref : null,
    advisory,
    failedFirst: node !== null && hasFailedFirst(node, criterion),
    rechecked: again ? { clean: again.clean, log: again.stage } : null,
    tests: finding?.tests ?? [],
  };
}

export function summarizePlanned(
  node: StageState,
  { criterion, isKnown, recheck }: PlannedCriterion,
): CriterionSummary {
  return summarizeCriterion(isKnown ? node : null, criterion, recheck);
}

function stageStatus({ status, attempt }: StageState, run: RunStatus): StageStatus {
  if (status !== 'running') return status;
  if (run === 'cancelled') return run;
  if (attempt?.request) return 'waiting';
  return run === 'running' || run === 'interrupted' ? run : 'pending';
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}
