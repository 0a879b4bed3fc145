// Puts each criterion at the last task that names it.
import type { Requirement } from '../specs/requirements';
import type { Section, Task } from '../specs/tasks';
import { type Criteria, looksLikeId, referencesOf, referencesUnder } from './criteria';

export interface Unplaced {
  task: Task;
  kind: 'unknown-reference' | 'free-text';
  reference: string;
}

export interface Placement {
  judged: Map<Task, Set<Requirement>>;
  /** The criteria that no task proves, which go to the final gate. */
  rest: Set<Requirement>;
  unplaced: Unplaced[];
}

export function placeCriteria(
  included: Task[],
  criteria: Criteria,
  { writers, failing }: TestsFirst,
): Placement {
  const unplaced: Unplaced[] = [];
  const references = referencesByTask(included);
  const last = new Map<Requirement, Task | null>();
  let waiting: Requirement[] = [];
  for (const task of included) {
    let named: Requirement[] = [];
    for (const reference of new Set(references.get(task))) {
      const found = criteria.named(reference);
      if (found.length > 0) named = named.concat(found);
      else
        unplaced.push({ task, kind: looksLikeId(reference) ? 'unknown-reference' : 'free-text', reference });
    }
    // An optional task may be skipped, so no criterion is placed at it.
    if (task.optional) continue;
    // A criterion that a test-first task names cannot pass until a later task has written the code.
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

// A spec may have tests written before the code, so that for a while they are meant to fail.

const TESTS_HEADING = /^\W{0,4}Tests\b|\bTests First\b/i;
const MEANT_TO_FAIL =
  /\b(?:tests?|they)\b[^.\n]{0,40}\b(?:must|should|expected to) fail (?:on|before|until|at first|initially)\b/i;

export interface TestsFirst {
  /** The tasks that write such tests. */
  writers: Set<Task>;
  /** The tasks after which the tests may still fail. */
  failing: Set<Task>;
}

/** Tests that were written first fail until the end of the phase in which the code follows. */
export function testsFirst(tasks: Task[], included: Task[]): TestsFirst {
  const writers = writersOf(tasks);
  const isCode = (task: Task): boolean => !writers.has(task) && !task.optional && !task.checkpoint;
  // A phase ends at its last included coding task, or else at its last coding task.
  const code = [...tasks, ...included].filter(isCode);
  const ends = new Set(new Map(code.map((task) => [task.sections[0], task])).values());
  const failing = new Set<Task>();
  let open = false;
  // Ticked tasks count too: their tests exist, and fail until the code is written.
  for (const task of tasks) {
    open = writers.has(task) || (open && !ends.has(task));
    if (open) failing.add(task);
  }
  return { writers, failing };
}

function writersOf(tasks: Task[]): Set<Task> {
  const writers = new Set<Task>();
  const coded = new Set<Section | undefined>();
  for (const task of tasks.filter(({ checkpoint }) => !checkpoint)) {
    const { title, details, sections } = task;
    const leads = !coded.has(sections[0]) && sections.some((each) => TESTS_HEADING.test(each.title));
    if (leads || MEANT_TO_FAIL.test(`${title}\n${details}`)) writers.add(task);
    else coded.add(sections[0]);
  }
  return writers;
}
