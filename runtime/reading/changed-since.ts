// A stage keeps the definition that it passed under. This compares that with a later plan's, so that no new check is
// given an old verdict.
import { memoizeWeakly } from '../../compiler/memoize';
import type { Agent, Criterion, Plan, Stage, Work } from '../../compiler/plan';
import { innerStages, possibleAgents, walkStages } from '../../compiler/stage-walk';
import { differences, same } from '../core/plan-diff';
import { recheckOf } from '../core/proofs';
import { gateOf } from '../core/requirements';
import { ancestorsOf, childrenOf } from '../core/stage-queries';
import type { CheckResult, StageState } from '../core/stage-state';
import type { State } from '../core/state';
import { type Difference, writtenPath } from '../summary';

/** A loop and its instance have one path, and come in that order. */
const definitions = memoizeWeakly((plan: Plan) => {
  const byPath = new Map<string, Stage[]>();
  for (const { path, stage } of walkStages(plan.stages))
    byPath.set(path, [...(byPath.get(path) ?? []), stage]);
  return byPath;
});

export function definitionIn(plan: Plan, { path, instance }: StageState): Stage | undefined {
  return definitions(plan).get(writtenPath(path))?.[instance ? 1 : 0];
}

/** A criterion of the plan, beside what the run knows of it. */
export interface PlannedCriterion {
  /** It has the id under which the run knows it, or else one that no verdict has. */
  criterion: Criterion;
  plannedId: string;
  /** False for one that is new or has changed since the stage was checked, and so has no verdict. */
  isKnown: boolean;
  recheck: CheckResult | null;
}

export function plannedCriteria(node: StageState, plan: Plan): PlannedCriterion[] {
  const stage = definitionIn(plan, node);
  if (!stage) return [];
  const old = gateOf(node);
  const left = new Set(differsAround(node, plan, 'setting') ? [] : old);
  const taken = new Set(old.map(({ id }) => id));
  return gateOf({ ...node, stage }).map((criterion) => {
    const isIt = (other: Criterion): boolean => same(checkOf(other), checkOf(criterion));
    const alike = [...left].filter(isIt);
    const ran = alike.find(({ id }) => id === criterion.id) ?? alike[0];
    if (ran) left.delete(ran);
    // A recheck follows the run's latest plan, so it may have run a check that the gate never did.
    const proof = node.proofs?.list.find(
      (each) => isIt(each.criterion) && (ran ? each.criterion.id === ran.id : !old.some(isIt)),
    );
    const recheck = (proof && recheckOf(node, proof.criterion.id)) ?? null;
    let id = (ran ?? (recheck && proof?.criterion))?.id;
    const isKnown = id !== undefined;
    if (id === undefined) {
      for (id = criterion.id; taken.has(id); ) id += '-new';
      taken.add(id);
    }
    return { criterion: { ...criterion, id }, plannedId: criterion.id, isKnown, recheck };
  });
}

/** Whether the plan would have other work done for the stage than was. */
export function hasOtherWork(node: StageState, plan: Plan): boolean {
  return differsAround(node, plan, 'work') || differsAround(node, plan, 'setting');
}

/** Whether the stage passed with other work or checks than the plan has for it, or for a stage inside it. */
export function hasChangedSince(node: StageState, plan: Plan): boolean {
  if (node.status !== 'passed') return false;
  const stage = definitionIn(plan, node);
  if (!stage || hasOtherWork(node, plan)) return true;
  if (stage === node.stage) return false;
  const criteria = plannedCriteria(node, plan);
  const ids = (of: Stage): string[] =>
    innerStages(of)
      .map(({ id }) => id)
      .sort();
  return (
    criteria.length !== gateOf(node).length ||
    criteria.some(({ isKnown }) => !isKnown) ||
    !same(ids(stage), ids(node.stage)) ||
    childrenOf(node).some((child) => hasChangedSince(child, plan))
  );
}

/** Each change of plan that a person accepted, oldest first. */
export function planChanges({ moments }: State): { time: number; changes: Difference[] }[] {
  const plans = [...moments.values()].filter(({ event }) => 'plan' in event);
  return plans.slice(1).map(({ event, plan }, index) => ({
    time: event.time,
    changes: differences(plans[index]?.plan ?? plan, plan),
  }));
}

/** Whether that part of the stage, or of one that it is in, is another in the plan. */
function differsAround(node: StageState, plan: Plan, part: 'work' | 'setting'): boolean {
  return [node, ...ancestorsOf(node)].some((each) => {
    const stage = definitionIn(plan, each) ?? each.stage;
    return stage !== each.stage && !same(partsOf(stage)[part], partsOf(each.stage)[part]);
  });
}

/** A stage's `setting` is all that makes one command another check. */
const partsOf = memoizeWeakly(({ work, outputs, env, cwd, shell, container, requirements }: Stage) => ({
  work: [work && ownWork(work), outputs],
  setting: [env, cwd, shell, container, requirements, work?.kind === 'group' ? work.call : null],
}));

/** Less the stages inside it, and less limits that a person raises to go on. */
function ownWork(work: Work): unknown {
  switch (work.kind) {
    case 'group':
      return work.values;
    case 'for-each':
      return work.list;
    case 'repeat':
      return work.until;
    case 'prompt':
      return [work.text, work.choice?.name, work.choice?.model, possibleAgents(work).map(withoutLimits)];
    default:
      return work;
  }
}

const checkOf = memoizeWeakly(({ text, ref, advisory, failsFirst, evidence }: Criterion) => [
  ...[text, ref, advisory, failsFirst],
  evidence.kind === 'judge' ? withoutLimits(evidence.agent) : evidence,
]);

function withoutLimits(agent: Agent): Agent {
  return { ...agent, waitMs: 0, fallback: null };
}
