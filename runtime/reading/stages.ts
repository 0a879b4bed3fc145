// What a reader sees of each stage.
import { kindOf } from '../../compiler/kinds';
import type { Criterion, Stage } from '../../compiler/plan';
import { hasFailedFirst } from '../core/gate-rules';
import { gateOf } from '../core/requirements';
import { ancestorsOf, childrenOf, outputsOf, replyOf, type StageState } from '../core/stage-state';
import type { State } from '../core/state';
import type { CriterionSummary, RunStatus, StageStatus, StageSummary } from '../summary';

/** Each stage, followed by what is inside it. */
export function summarizeStages(state: State, run: RunStatus): StageSummary[] {
  const { list, running, stopped } = state.progress;
  // A stage that holds others stays open for a resume, and shows what has become of them.
  const derived = new Map<StageState, StageStatus>();
  const waiting =
    run === 'running' || run === 'cancelled' ? [] : [...running].filter(({ attempt }) => attempt?.request);
  for (const group of waiting.flatMap(ancestorsOf)) derived.set(group, 'waiting');
  for (const group of run === 'running' ? [] : [...stopped].flatMap(ancestorsOf))
    derived.set(group, 'failed');

  const visit = (node: StageState): StageSummary[] => {
    const summary = summarizeStage(node, state.halt && run === 'failed' ? 'cancelled' : run);
    summary.status = derived.get(node) ?? summary.status;
    return [
      summary,
      ...(node.attempt?.inside ? childrenOf(node).flatMap(visit) : unreached(node.stage, summary)),
    ];
  };
  return [...list.members.values()].flatMap(visit);
}

/** The stages of a group that has not been entered. */
function unreached({ work }: Stage, parent: StageSummary): StageSummary[] {
  return (work?.kind === 'group' ? work.stages : []).flatMap((stage) => {
    const summary = blank(stage, `${parent.id}/${stage.id}`, parent.id);
    if (parent.status === 'skipped') summary.status = 'skipped';
    return [summary, ...unreached(stage, summary)];
  });
}

function blank(stage: Stage, id: string, parent: string | null): StageSummary {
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
    reason: null,
    outputs: {},
    reply: null,
    criteria: stage.gate.map((criterion) => summarizeCriterion(null, criterion)),
  };
}

export function summarizeStage(node: StageState, run: RunStatus): StageSummary {
  const { stage, attempt, started, finished } = node;
  return {
    ...blank(stage, node.path, node.list.parent?.path ?? null),
    status: stageStatus(node, run),
    attempts: attempt?.number ?? 0,
    maxAttempts: Math.max(node.earlierAttempts + stage.retry.attempts, attempt?.number ?? 0),
    started: started === null ? null : iso(started),
    finished: finished === null ? null : iso(finished),
    reason: (node.failure ?? attempt?.ending?.failure)?.message ?? null,
    outputs: outputsOf(node),
    reply: replyOf(node),
    criteria: gateOf(node).map((criterion) => summarizeCriterion(node, criterion)),
  };
}

export function summarizeCriterion(node: StageState | null, criterion: Criterion): CriterionSummary {
  const { id, text, evidence, ref, advisory } = criterion;
  const finding = node?.attempt?.verdicts.get(id);
  return {
    id,
    text,
    evidence: evidence.kind,
    verdict: finding?.verdict ?? 'pending',
    tree: finding?.tree ?? null,
    message: finding?.message ?? null,
    output: finding?.output ?? null,
    by: finding?.by ?? null,
    ref: ref && 'id' in ref ? ref : null,
    advisory,
    failedFirst: node !== null && hasFailedFirst(node, criterion),
    tests: finding?.tests ?? [],
  };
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
