// Puts each criterion at the last task that names it.
import type { Requirement } from '../specs/requirements';
import type { Task } from '../specs/tasks';
import { listedBy, mentionedBy } from '../specs/tasks-references';
import { type Criteria, looksLikeId } from './criteria';
import type { TestsFirst } from './tests-first';

export interface Unplaced {
  task: Task;
  kind: 'unknown-reference' | 'free-text';
  reference: string;
}

export interface Placement {
  judged: Map<Task, Set<Requirement>>;
  /** For the final gate. */
  rest: Set<Requirement>;
  unplaced: Unplaced[];
}

export function place(included: Task[], criteria: Criteria, { writers, failing }: TestsFirst): Placement {
  const unplaced: Unplaced[] = [];
  const read = new Map<Task, string[]>();
  const stages = new Set(included);

  /** A task that is only a title hands its references down to its sub-tasks. */
  function referencesOf(task: Task): string[] {
    const known = read.get(task);
    if (known) return known;
    const [listed, mentioned] = [listedBy(task), mentionedBy(task)];
    // Success criteria, `SC-001`, are measures of the product, which a requirements file need not list.
    const expected = [...listed, ...mentioned.filter((reference) => !reference.startsWith('SC-'))];
    for (const reference of new Set(expected)) {
      if (criteria.named(reference).length === 0)
        unplaced.push({ task, kind: looksLikeId(reference) ? 'unknown-reference' : 'free-text', reference });
    }
    const inherited = task.parent && !stages.has(task.parent) ? referencesOf(task.parent) : [];
    const references = [...new Set([...listed, ...mentioned, ...inherited])];
    read.set(task, references);
    return references;
  }

  const last = new Map<Requirement, Task | null>();
  let waiting: Requirement[] = [];
  for (const task of included) {
    const named = referencesOf(task).flatMap((reference) => criteria.named(reference));
    // Skipping a task must lose no proof.
    if (task.optional) continue;
    // What a test names cannot hold before its code is there.
    const early = writers.has(task);
    for (const criterion of named) last.set(criterion, early ? null : task);
    if (early) waiting = [...new Set([...waiting, ...named])];
    else if (!failing.has(task)) for (const criterion of waiting.splice(0)) last.set(criterion, task);
  }

  const judged = new Map(included.map((task) => [task, new Set<Requirement>()]));
  const rest = new Set<Requirement>();
  for (const criterion of criteria.all) {
    const task = last.get(criterion);
    (task ? judged.get(task) : rest)?.add(criterion);
  }
  return { judged, rest, unplaced };
}
