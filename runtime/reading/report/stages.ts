// Each stage beside its definition, so that a criterion is reported even where the run never came to it.

import { sourceOf } from '../../../compiler/kinds';
import type { Criterion, Requirements, Stage } from '../../../compiler/plan';
import { expandRefs } from '../../../compiler/specs/refs';
import { innerStages } from '../../../compiler/stage-walk';
import { gateOf, requirementsOf } from '../../core/requirements';
import { ancestorsOf, childrenOf } from '../../core/stage-queries';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import type { CriterionSummary, RunSummary, StageSummary } from '../../summary';
import { definitionIn, type PlannedCriterion, plannedCriteria } from '../changed-since';
import { summarizeCriterion, summarizePlanned } from '../summarize';
import { type Check, type ReportedStage, type Requirement, STANDINGS, type Standing } from './shape';

/** What a stage takes from those that it is in. */
interface Inherited {
  /** All that makes one command another check there: variables, folders, images and items. */
  context: unknown[];
  requirements: Requirements | null;
}

const OUTERMOST: Inherited = { context: [], requirements: null };

export function reportStages(state: State, run: RunSummary): { stages: ReportedStage[]; methods: Methods } {
  const summaries = new Map(run.stages.map((summary) => [summary.id, summary]));
  const stages: ReportedStage[] = [];
  const methods: Methods = new Map();

  function addChecks(
    stage: Stage,
    node: StageState | null,
    inherited: Inherited,
    where: CheckLocation,
  ): Check[] {
    const pinned = inherited.requirements;
    const add = (check: Check, { evidence }: Criterion): Check => {
      methods.set(check, JSON.stringify([evidence, inherited.context]));
      return check;
    };
    if (node && definitionIn(state.plan, node) !== stage)
      return plannedCriteria(node, state.plan).map((each) =>
        add(plannedCheck(each, node, where), each.criterion),
      );
    const gate = node ? gateOf(node) : pinned ? expandRefs(stage.gate, pinned).flat() : stage.gate;
    return gate.map((criterion) => add(checkOf(criterion, node, where), criterion));
  }

  /** The criteria of the stages that a change of plan has put in a group since it passed. */
  function added(node: StageState, outer: Inherited): Check[] {
    const work = definitionIn(state.plan, node)?.work;
    if (work?.kind !== 'group' || work === node.stage.work) return [];
    const known = new Set(innerStages(node.stage).map(({ id }) => id));
    const stages = work.stages.filter(({ id }) => !known.has(id));
    return unmade({ ...node.stage, work: { ...work, stages } }, outer, {
      stage: node.path,
      absence: 'changed',
    });
  }

  /** The criteria of a loop that has no instances, and of all that would be inside them. */
  function unmade(stage: Stage, outer: Inherited, where: CheckLocation): Check[] {
    return innerStages(stage).flatMap((inner) => {
      const inherited = within(outer, inner, null);
      const own = stage.work?.kind === 'group' ? { ...where, stage: `${where.stage}/${inner.id}` } : where;
      return [...unmade(inner, inherited, own), ...addChecks(inner, null, inherited, own)];
    });
  }

  function visit(path: string, stage: Stage, outer: Inherited): void {
    const {
      criteria: _criteria,
      outputs: _outputs,
      reply: _reply,
      ...summary
    } = summaries.get(path) as StageSummary;
    const node = state.progress.byPath.get(path) ?? null;
    const inherited = within(outer, stage, node);
    const failure = node?.failure ?? node?.attempt?.ending?.failure;
    const reported: ReportedStage = {
      ...summary,
      needs: node?.instance ? [] : stage.needs.map((id) => (summary.parent ? `${summary.parent}/${id}` : id)),
      error: failure?.kind === 'error',
      output: failure?.output ?? null,
      criteria: [],
    };
    stages.push(reported);
    const where = { stage: path, absence: summary.status === 'skipped' ? 'skipped' : 'not-reached' } as const;
    const children = node ? childrenOf(node) : [];
    if (node?.attempt?.inside) for (const child of children) visit(child.path, child.stage, inherited);
    else if (stage.work?.kind === 'group')
      for (const inner of stage.work.stages) visit(`${path}/${inner.id}`, inner, inherited);
    if (stage.work?.kind !== 'group' && children.length === 0)
      reported.criteria = unmade(
        (node && definitionIn(state.plan, node)) ?? stage,
        inherited,
        summary.status === 'passed' ? { ...where, absence: 'no-instances' } : where,
      );
    reported.criteria.push(
      ...(node ? added(node, inherited) : []),
      ...addChecks(stage, node, inherited, where),
    );
  }

  for (const node of state.progress.list.members.values()) visit(node.path, node.stage, OUTERMOST);
  return { stages, methods };
}

type CheckLocation = Pick<Check, 'stage' | 'absence'>;

function within(
  outer: Inherited,
  { env, cwd, container, requirements }: Stage,
  node: StageState | null,
): Inherited {
  const own = [env, cwd, container, node?.instance?.item];
  const plain =
    Object.keys(env).length === 0 && own.slice(1).every((part) => part === null || part === undefined);
  return {
    context: plain ? outer.context : [...outer.context, own],
    requirements: requirements ? (node?.requirements ?? null) : outer.requirements,
  };
}

function plannedCheck(planned: PlannedCriterion, node: StageState, where: CheckLocation): Check {
  const absence = node.status === 'passed' ? 'changed' : where.absence;
  return checkOf(planned.criterion, node, { ...where, absence }, summarizePlanned(node, planned));
}

function checkOf(
  criterion: Criterion,
  node: StageState | null,
  { stage, absence }: CheckLocation,
  summary = summarizeCriterion(node, criterion),
): Check {
  const request = node?.attempt?.request?.shown;
  const restsOnChange = request?.checks?.failures.some((failure) => failure.criterion === criterion.id);
  const standing = restsOnChange ? 'waiting' : standingOf(summary, request?.criterion === criterion.id);
  const isolated = (node ? [node, ...ancestorsOf(node)] : []).filter(
    ({ directory, outerDirectory }) => directory !== outerDirectory,
  );
  const merged = isolated.every(({ status }) => status === 'passed') ? 'merged' : 'unmerged';
  return {
    stage,
    ...summary,
    standing,
    source: sourceOf(criterion.evidence),
    absence: standing === 'no-evidence' ? absence : null,
    worktree: isolated.length > 0 && summary.tree && !summary.rechecked ? merged : null,
    changed: null,
  };
}

function standingOf({ verdict, advisory }: CriterionSummary, asked: boolean): Standing {
  if (verdict === 'pending') return asked ? 'waiting' : 'no-evidence';
  return verdict !== 'passed' && advisory ? 'advisory-failed' : verdict;
}

// From each requirement to the checks that name it, and what they come to.

/** Checks with one `method` do the same thing, so a pass on the present files stands for an earlier one. */
export type Methods = Map<Check, string>;

export function gatherRequirements(state: State, methods: Methods): Requirement[] {
  const found = new Map<string, Requirement>();
  const entry = (ref: Requirement['ref'], text: string): Requirement => {
    // A file may have been pinned again with other words, which an earlier verdict says nothing of.
    const key = JSON.stringify([ref?.file, ref?.id, text]);
    const requirement = found.get(key) ?? { ref, text, standing: 'no-evidence', checks: [] };
    found.set(key, requirement);
    return requirement;
  };
  for (const { file, criteria } of requirementsOf(state)) {
    for (const { id, text } of criteria) entry({ file, id }, text);
  }
  for (const check of methods.keys()) entry(check.ref, check.text).checks.push(check);
  return [...found.values()].map((each) => ({ ...each, standing: overallStanding(each.checks, methods) }));
}

function overallStanding(checks: Check[], methods: Methods): Standing {
  const fresh = new Set(
    checks.filter(({ standing }) => standing === 'passed').map((each) => methods.get(each)),
  );
  const standings = new Set(
    checks
      .filter((each) => each.standing !== 'stale' || !fresh.has(methods.get(each)))
      .map((each) => each.standing),
  );
  const worst = STANDINGS.find((standing) => standings.has(standing)) ?? 'no-evidence';
  return worst === 'no-evidence' && standings.size > 1 ? 'partial' : worst;
}
