// A spec as the import takes it: its files, the tasks that become stages, and its text made fit for a pipeline.
import type { SpecFile } from '../specs/reading';
import type { Task } from '../specs/tasks';
import { hasInstructions } from './references';

/** A spec, and the project around it. Paths have forward slashes. */
export interface Spec {
  name: string;
  /** The spec's folder, from the workspace. */
  folder: string;
  /** The workspace, from the pipeline's folder. */
  root: string;
  /** Files are named from the workspace. */
  tasks: SpecFile;
  /** The files with its criteria, of which the tasks' file may be one. */
  criteria: SpecFile[];
  /** What `requirements` names for those, from the pipeline's folder. */
  requirements: string | null;
  /** The files and folders that an agent should read, from the spec's folder. */
  reading: string[];
  tests: ProjectTests | null;
  /** Whether the workspace has file checkpoints. */
  inGit: boolean;
  /** Whether `protect` can guard the spec: it lies in the workspace, and that has file checkpoints. */
  protectable: boolean;
  /** Whether those checkpoints have the tasks' file, so that its boxes can be ticked. */
  tickable: boolean;
  branching: Branching;
}

export interface ProjectTests {
  /** The plain command. */
  run: string;
  /** The same with a JUnit report, if the runner is known. */
  runner: { run: string; report?: string } | null;
  /** A file that skips a test, which `tests` evidence tolerates only with a baseline. */
  skipsIn: string | null;
  clean: FreshWorktree;
}

/** What `isolation` needs for the checks to pass in a fresh worktree, or why nothing is known to do. */
export type FreshWorktree = { setup: string | null; copy: string[] } | { obstacle: string };

/** Null where no branch can be made: outside git, or before the first commit. */
export type Branching = FreshWorktree | null;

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

const LONGEST_NAME = 72;

/** Text in which no `${{` starts an expression. */
export function literal(text: string): string {
  return text.replaceAll('${{', () => '$${{');
}

/** A title on one line, without Markdown's marks or Spec Kit's tags, and cut at a word. */
export function short(title: string, longest = LONGEST_NAME): string {
  const plain = title
    .replace(/\[(?:P|US-?\d+)\]|\(P\)|\*\*|`/g, '')
    .replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ')
    .trim();
  const letters = [...plain];
  if (letters.length <= longest) return plain;
  const cut = letters.slice(0, longest).join('');
  const space = cut.lastIndexOf(' ');
  return `${(space > longest / 3 ? cut.slice(0, space) : cut).replace(/[,:;.]$/, '')}…`;
}
