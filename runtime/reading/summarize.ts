import type { Criterion } from '../../compiler/plan';
import { runningMs } from '../core/budget';
import { openRequests } from '../core/requests';
import { outputsOf, type StageState, type State } from '../core/state';
import { resolveLocation, workingFolder } from '../store/location';
import type { CriterionSummary, RunStatus, RunSummary, StageStatus, StageSummary } from '../summary';
import { whyPaused } from './pauses';

/** `unrested` is the status of a run that has not come to rest, which only its lock can tell. */
export function summarize(state: State, unrested: 'running' | 'interrupted'): RunSummary {
  const status = state.rest?.status ?? unrested;
  return {
    id: state.id,
    name: state.plan.name,
    status,
    reason: state.rest?.reason ?? (status === 'paused' ? whyPaused(state) : null),
    ...resolveLocation(state.dir, state.location),
    workspace: workingFolder(state.dir, state.location),
    dir: state.dir,
    started: iso(state.started),
    updated: iso(state.updated),
    runningMs: runningMs(state, state.updated),
    usage: { ...state.usage },
    parent: state.ancestors.at(-1) ?? null,
    inputs: state.inputs,
    outputs: state.rest?.outputs ?? {},
    stages: [...state.progress.list.members.values()].map((node) => summarizeStage(node, status)),
    waiting: openRequests(state),
  };
}

export function summarizeStage(node: StageState, run: RunStatus): StageSummary {
  const { stage, attempt, started, finished } = node;
  return {
    id: node.path,
    name: stage.name,
    status: stageStatus(node, run),
    attempts: attempt?.number ?? 0,
    maxAttempts: Math.max(node.spent + stage.retry.attempts, attempt?.number ?? 0),
    started: started === null ? null : iso(started),
    finished: finished === null ? null : iso(finished),
    reason: (node.failure ?? attempt?.ending?.failure)?.message ?? null,
    outputs: outputsOf(node),
    criteria: stage.gate.map((criterion) => summarizeCriterion(node, criterion)),
  };
}

export function summarizeCriterion(node: StageState, { id, text, evidence }: Criterion): CriterionSummary {
  const finding = node.attempt?.verdicts.get(id);
  return {
    id,
    text,
    evidence: evidence.kind,
    verdict: finding?.verdict ?? 'pending',
    tree: finding?.tree ?? null,
    message: finding?.message ?? null,
    output: finding?.output ?? null,
    by: finding?.by ?? null,
  };
}

function stageStatus({ status, attempt }: StageState, run: RunStatus): StageStatus {
  if (status !== 'running') return status;
  if (run === 'cancelled' || (run === 'failed' && !attempt?.request)) return 'cancelled';
  if (attempt?.request) return 'waiting';
  return run === 'running' || run === 'interrupted' ? run : 'pending';
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}
