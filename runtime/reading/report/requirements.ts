// From each requirement to the checks that name it, and what they come to.
import { requirementsOf } from '../../core/requirements';
import type { State } from '../../core/state';
import { type Check, type Requirement, STANDINGS, type Standing } from './shape';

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
  return [...found.values()].map((each) => ({ ...each, standing: standingOf(each.checks, methods) }));
}

function standingOf(checks: Check[], methods: Methods): Standing {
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
