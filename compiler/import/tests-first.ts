// A spec may have tests written before the code, so that for a while they are meant to fail.
import type { Section, Task } from '../specs/tasks';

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
