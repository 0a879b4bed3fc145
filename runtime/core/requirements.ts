// The requirements that a run has pinned, and the criteria that a stage's refs come to.

import type { Criterion, Requirements, Stage } from '../../compiler/plan';
import { byFile, expandRefs, namesIn } from '../../compiler/specs/refs';
import { innerStages } from '../../compiler/stage-walk';
import { ancestorsOf } from './stage-queries';
import type { StageState } from './stage-state';
import type { State } from './state';

const expansions = new WeakMap<Requirements, WeakMap<Criterion[], Criterion[]>>();

/** Until the stage's requirements have been read, one criterion stands for all that its refs will name. */
export function gateOf(node: StageState): Criterion[] {
  const { gate } = node.stage;
  if (!gate.some((criterion) => namesIn(criterion).length > 0)) return gate;
  const requirements = requirementsFor(node);
  if (!requirements) return gate;
  const known = expansions.get(requirements) ?? new WeakMap<Criterion[], Criterion[]>();
  const expanded = known.get(gate) ?? expandRefs(gate, requirements).flat();
  expansions.set(requirements, known.set(gate, expanded));
  return expanded;
}

/** The stage's own, or those of the nearest group that has any. */
export function requirementsFor(node: StageState): Requirements | null {
  return (
    [node, ...ancestorsOf(node)].find((each) => each.requirements ?? each.stage.requirements)?.requirements ??
    null
  );
}

/** The names that a stage's requirements must have, for itself and for the stages inside it. */
export function namesWithin(stage: Stage): string[] {
  const inner = innerStages(stage).filter(({ requirements }) => !requirements);
  return [...new Set([...stage.gate.flatMap(namesIn), ...inner.flatMap(namesWithin)])];
}

/** Each file once. Where it was read more than once, a criterion has its latest sentence. */
export function requirementsOf({ plan, progress }: State): Requirements[] {
  const pinned = [...progress.byPath.values()].flatMap(({ requirements }) => requirements ?? []);
  const files = new Map<string, Map<string, Requirements['criteria'][number]>>();
  for (const { file, criteria } of [...plan.requirements, ...pinned.flatMap(byFile)]) {
    const byId = files.get(file) ?? new Map();
    for (const criterion of criteria) byId.set(criterion.id, criterion);
    files.set(file, byId);
  }
  return [...files].map(([file, byId]) => ({ file, criteria: [...byId.values()] }));
}
