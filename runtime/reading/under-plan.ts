// A run's stages as an editor shows them: beside the plan that is written now, which may not be the one that they ran.
import type { Plan } from '../../compiler/plan';
import { beforeTicks } from '../core/proofs';
import type { StageState } from '../core/stage-state';
import type { State } from '../core/state';
import type { CriterionSummary, RunSummary, StageSummary } from '../summary';
import { definitionIn, hasChangedSince, hasOtherWork, plannedCriteria } from './changed-since';
import { summarizePlanned } from './summarize';

export interface ShownCriterion extends CriterionSummary {
  /** Its id in the plan. `id` is the one under which the run knows it. */
  plannedId?: string;
  /** Its stage was checked without it, or it passed on other work than the plan has. */
  changedSince?: boolean;
  /** It passed on other files than the run's latest. */
  stale?: boolean;
  /** It passed on changed checks, about which a person has yet to decide. */
  undecided?: boolean;
}

export interface ShownRun extends RunSummary {
  stages: (Omit<StageSummary, 'criteria'> & { criteria: ShownCriterion[] })[];
}

export function underPlan<Run extends RunSummary>(state: State, run: Run, plan: Plan): Run & ShownRun {
  const stages = run.stages.map((stage) => {
    const node = state.progress.byPath.get(stage.id);
    if (!node?.attempt) return stage;
    const criteria = definitionIn(plan, node) ? shownCriteria(state, node, plan) : stage.criteria;
    return { ...stage, changedSince: hasChangedSince(node, plan), criteria };
  });
  return { ...run, stages };
}

function shownCriteria(state: State, node: StageState, plan: Plan): ShownCriterion[] {
  const wasChecked = node.status === 'passed' || Boolean(node.attempt?.verdicts.size);
  const otherWork = hasOtherWork(node, plan);
  const failures = node.attempt?.request?.shown.checks?.failures ?? [];
  return plannedCriteria(node, plan).map((planned) => {
    const summary = summarizePlanned(node, planned);
    const passed = summary.verdict === 'passed';
    return {
      ...summary,
      plannedId: planned.plannedId,
      changedSince: planned.isKnown ? passed && otherWork : wasChecked,
      stale: passed && isStale(state, node, summary),
      undecided: passed && failures.some(({ criterion }) => criterion === summary.id),
    };
  });
}

/** Only git can tell what a worktree's set-up wrote, so a pass in such a one is left to the report. */
function isStale(
  { progress }: State,
  { directory, status }: StageState,
  { tree, rechecked }: CriterionSummary,
): boolean {
  const { rechecks, workspace } = progress;
  const { worktree } = directory;
  if (!tree || status !== 'passed' || (!rechecked && worktree && worktree.from !== worktree.origin))
    return false;
  return beforeTicks(rechecks, tree) !== beforeTicks(rechecks, workspace.tree);
}
