// Which tasks become stages.
import type { Task } from '../specs/tasks';
import { hasInstructions } from '../specs/tasks-references';

export interface Selection {
  included: Task[];
  /** Left out because they are ticked. */
  ticked: Task[];
  children: Map<Task, Task[]>;
}

export function select(tasks: Task[], all: boolean): Selection {
  const children = new Map<Task, Task[]>(tasks.map((task) => [task, []]));
  for (const task of tasks) if (task.parent) children.get(task.parent)?.push(task);

  const selection: Selection = { included: [], ticked: [], children };
  for (const task of tasks) {
    if (isOnlyATitle(task, children.get(task) ?? [])) continue;
    if (task.done && !all) selection.ticked.push(task);
    else if (!task.checkpoint || task.number !== null || followsWork(task, selection.included.at(-1)))
      selection.included.push(task);
  }
  return selection;
}

/** Whether a task's sub-tasks are all of its work. Optional ones do not count, since they may be skipped. */
function isOnlyATitle(task: Task, children: Task[]): boolean {
  if (task.checkpoint || hasInstructions(task)) return false;
  return children.some(({ optional }) => task.optional || !optional);
}

/** Whether a task of the checkpoint's phase is included. If none is, an unnumbered checkpoint is left out. */
function followsWork(checkpoint: Task, before: Task | undefined): boolean {
  return before !== undefined && !before.checkpoint && before.sections[0] === checkpoint.sections[0];
}
