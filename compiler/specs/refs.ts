// Resolves refs to criteria: in the compiler for a pipeline's file, and in the runtime for a stage's.
import { groupBy } from '../group-by';
import { memoizeWeakly } from '../memoize';
import type { Criterion, Requirements, StageRequirements, Template } from '../plan';
import { nearest } from '../reporting/suggest';
import { quote, quoteAll } from '../reporting/wording';

type Named = Requirements['criteria'];

/** The criteria by each name that a ref can give: a criterion's id, its group's, an alias, or `all`. */
const indexOf = memoizeWeakly(({ criteria }: Requirements): Map<string, Named> => {
  const grouped = criteria.filter(({ group }) => group !== null);
  const index = new Map<string, Named>();
  for (const criterion of criteria)
    for (const alias of criterion.aliases ?? [])
      if (!index.get(alias)?.push(criterion)) index.set(alias, [criterion]);
  for (const [group, own] of groupBy(grouped, ({ group }) => String(group))) index.set(group, own);
  for (const criterion of criteria) index.set(criterion.id, [criterion]);
  return index.set('all', criteria);
});

/** The criteria that a ref names. Empty for a name that the file does not have. */
export function namedBy(name: string, requirements: Requirements): Named {
  return indexOf(requirements).get(name) ?? [];
}

export function nearRefs(name: string, requirements: Requirements): string[] {
  const near = nearest(name, indexOf(requirements).keys());
  // Most numbers are one typo apart, so ids of the same requirement are suggested first.
  const siblings = namedBy(name.replace(/\.[^.]*$/, ''), requirements).map(({ id }) => id);
  return [...new Set([...near.filter((id) => siblings.includes(id)), ...siblings.slice(-2), ...near])].slice(
    0,
    3,
  );
}

export function unknownRef(
  name: string,
  requirements: Requirements,
  near = nearRefs(name, requirements),
): string {
  const ids = requirements.criteria.map(({ id }) => id);
  const advice =
    near.length > 0 ? `Did you mean ${quoteAll(near, 'or')}?` : `It has ${quoteAll(ids, 'and')}.`;
  return `${quote(requirements.file)} has no criterion ${quote(name)}. ${advice}`;
}

export function namesIn({ ref }: Criterion): string[] {
  return ref && 'names' in ref ? ref.names : [];
}

/** Expands each criterion with refs into one criterion for each requirement that they name. */
export function expandRefs(gate: Criterion[], requirements: Requirements): Criterion[][] {
  const taken = new Set(gate.filter((criterion) => namesIn(criterion).length === 0).map(({ id }) => id));
  return gate.map((criterion, index) => {
    const names = namesIn(criterion);
    if (names.length === 0) return [criterion];
    const position = String(index + 1);
    const named = [...new Set(names.flatMap((name) => namedBy(name, requirements)))];
    return named.map(({ id: ref, text, file = requirements.file }) => {
      let id = criterion.id === position ? ref : named.length === 1 ? criterion.id : `${criterion.id}-${ref}`;
      // Two criteria may name the same requirement, and their ids must differ.
      while (taken.has(id)) id += `-${position}`;
      taken.add(id);
      return { ...criterion, id, text, ref: { file, id: ref } };
    });
  });
}

export function pathsOf(requirements: StageRequirements | null): Template[] {
  return Array.isArray(requirements) ? [requirements] : (requirements?.paths ?? []);
}

export function filesOf({ file, files }: Requirements): string[] {
  return files ?? [file];
}

/** Whether a file that is gone may have held criteria, since it was in a folder that is named. */
export function mayHaveBeenIn({ folders = [] }: Requirements, path: string): boolean {
  return (
    /(?:\.md|\.markdown|prd\.json)$/i.test(path) &&
    folders.some((folder) => folder === '' || path.startsWith(`${folder}/`))
  );
}

/** The criteria under the file that each is in, as plans and reports list them. */
export function byFile({ file: named, criteria }: Requirements): Requirements[] {
  return [...groupBy(criteria, ({ file }) => file ?? named)].map(([file, own]) => ({
    file,
    criteria: own.map(({ id, text, group }) => ({ id, text, group })),
  }));
}
