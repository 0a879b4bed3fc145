// Edits a scenario's plan as a person might while its run is stopped.

import type { Stage } from '../../compiler/plan';
import { walkStages } from '../../compiler/stage-walk';
import { drawStage } from './generate';
import type { Random } from './random';
import { criterionOf, type Scenario } from './scenario';

interface Site {
  scenario: Scenario;
  random: Random;
  /** A stage's list, the stage, and its instance or else itself. */
  list: Stage[];
  stage: Stage;
  inner: Stage;
}

const edits: ((site: Site) => void)[] = [
  ({ inner, random }) => Object.assign(inner.env, { EDIT: [`${random.below(1000)}`] }),
  ({ inner }) => inner.work && inner.gate.pop(),
  ({ inner, scenario: { scripts }, random }) => {
    const id = `g${Object.keys(scripts[inner.id].criteria).length}`;
    scripts[inner.id].criteria[id] = { from: 1 };
    inner.gate.push(criterionOf(id, random.pick(['expect', 'run', 'approve']), 1));
  },
  ({ inner, scenario }) => {
    if (scenario.plan.checkpoint.files === 'none' || inner.workspace === 'read') return;
    if (['run', 'group'].includes(inner.work?.kind))
      inner.workspace = inner.workspace === 'write' ? 'isolated' : 'write';
  },
  ({ stage: { work } }) => work?.kind === 'for-each' && 'items' in work.list && work.list.items.shift(),
  add,
  add,
  remove,
  remove,
];

/** The scenario's scripts gain what the new plan needs. */
export function revise(scenario: Scenario, random: Random): Scenario['plan'] {
  const plan = structuredClone(scenario.plan);
  const groups = [...walkStages(plan.stages)].flatMap(({ stage: { work } }) =>
    work?.kind === 'group' ? [work.stages] : [],
  );
  for (let count = 1 + random.below(2); count > 0; count--) {
    const list = random.pick([plan.stages, ...groups]);
    const stage = random.pick(list);
    const inner = stage.work && 'instance' in stage.work ? stage.work.instance : stage;
    random.pick(edits)({ scenario: { ...scenario, plan }, random, list, stage, inner });
  }
  return plan;
}

/** Whether an instance that is known by its position now stands for another item. */
export function renumbers(before: Scenario['plan'], after: Scenario['plan']): boolean {
  const numbered = (plan: Scenario['plan']) =>
    new Map(
      [...walkStages(plan.stages)].flatMap(({ stage: { id, work } }) => {
        const items = work?.kind === 'for-each' && 'items' in work.list ? work.list.items : [];
        return items.some((item) => 'fields' in item || 'items' in item) ? [[id, items.length]] : [];
      }),
    );
  const earlier = numbered(before);
  return [...numbered(after)].some(([id, length]) => length < earlier.get(id));
}

function add({ scenario, random, list, stage, inner }: Site): void {
  const at = list.indexOf(stage);
  const added = drawStage(scenario, random, list.slice(0, at), {
    depth: 2,
    reads: inner.workspace === 'read',
  });
  list.splice(at, 0, added);
  if (random.chance(0.5)) stage.needs.push(added.id);
}

/** A plan that still mentioned the stage would not compile. */
function remove({ scenario, list, stage }: Site): void {
  if (list.length === 1 || JSON.stringify(scenario.plan).includes(`stages.${stage.id}.`)) return;
  list.splice(list.indexOf(stage), 1);
  for (const other of list) other.needs = other.needs.filter((id) => id !== stage.id);
}
