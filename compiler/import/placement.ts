// Puts each criterion at the last task that names it, where a failure can still go back to the agent.
import type { Requirement } from '../specs/reading';
import type { Section, Task } from '../specs/tasks';
import { type Criteria, looksLikeId, meansAll } from './criteria';
import { referencesOf, referencesUnder } from './references';
import type { Selection } from './spec';
import type { TestsFirst } from './tests-first';

export interface Unplaced {
  task: Task;
  kind: 'unknown-reference' | 'free-text';
  reference: string;
}

export interface Placement {
  judged: Map<Task, Set<Requirement>>;
  /** The criteria that only optional tasks name, each with the last of those. */
  optional: Map<Requirement, Task>;
  unplaced: Unplaced[];
}

export function placeCriteria(
  { included, ticked }: Selection,
  waves: Task[][],
  criteria: Criteria,
  { writers, failing }: TestsFirst,
): Placement {
  const unplaced: Unplaced[] = [];
  const references = referencesByTask(included);
  const last = new Map<Requirement, Task | null>();
  const optional = new Map<Requirement, Task>();
  const waiting = new Set<Requirement>();
  for (const wave of waves) {
    const seen = new Set<Requirement>();
    for (const task of wave) {
      const named = new Set<Requirement>();
      for (const reference of new Set(references.get(task))) {
        const found = criteria.named(reference);
        if (found.length === 0)
          unplaced.push({
            task,
            kind: looksLikeId(reference) ? 'unknown-reference' : 'free-text',
            reference,
          });
        // An optional test of "all requirements" does not make any of them optional.
        if (!task.optional || !meansAll(reference)) for (const each of found) named.add(each);
      }
      for (const criterion of named) {
        if (task.optional) optional.set(criterion, task);
        // It cannot pass before a later task has written the code, nor in a worktree that has only a part of that.
        else last.set(criterion, writers.has(task) || seen.has(criterion) ? null : task);
        if (!task.optional) seen.add(criterion);
        if (!task.optional && writers.has(task)) waiting.add(criterion);
      }
      if (task.optional || failing.has(task) || wave.length > 1) continue;
      for (const criterion of waiting) last.set(criterion, task);
      waiting.clear();
    }
  }

  const done = ticked.flatMap((task) => [task, task.parent ?? []].flat().flatMap(referencesOf));
  const required = done.filter((reference) => !meansAll(reference)).flatMap((each) => criteria.named(each));
  for (const criterion of [...last.keys(), ...required]) optional.delete(criterion);
  const judged = new Map(included.map((task) => [task, new Set<Requirement>()]));
  for (const criterion of criteria.all) {
    const task = last.get(criterion);
    if (task) judged.get(task)?.add(criterion);
  }
  return { judged, optional, unplaced };
}

/** Each task's references. Those of a heading, or a parent with no stage, go to the last required task under it. */
function referencesByTask(included: Task[]): Map<Task, string[]> {
  const references = new Map(included.map((task) => [task, referencesOf(task)]));
  const heirs = new Map<Section | Task, Task>();
  const work = included.filter(({ checkpoint }) => !checkpoint);
  for (const task of work.sort((a, b) => Number(b.optional) - Number(a.optional))) {
    for (const section of task.sections) heirs.set(section, task);
    for (let above = task.parent; above && !references.has(above); above = above.parent)
      heirs.set(above, task);
  }
  for (const [above, heir] of heirs) {
    const handed = 'notes' in above ? referencesUnder(above) : referencesOf(above);
    references.set(heir, references.get(heir)?.concat(handed) ?? []);
  }
  return references;
}
