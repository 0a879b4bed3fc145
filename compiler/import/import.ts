// Turns a spec's texts into a pipeline's text, and lists what had to be left out.
import { MAX_STAGES } from '../files/limits';
import { Source } from '../files/source';
import type { Preset } from '../plan';
import { type FileCriterion, readCriteria } from '../specs/criteria';
import { formatOf } from '../specs/formats';
import { linesOf, readTasks, type Task, type TaskList } from '../specs/tasks';
import { Criteria } from './criteria';
import { unreadBesideTasks, unreadFiles } from './left-out';
import { orderTasks } from './order';
import { partsOf } from './parts';
import { writePipeline } from './pipeline-text';
import { placeCriteria, type Unplaced } from './placement';
import { unreadReferences } from './references';
import { type Spec, select, short } from './spec';
import { stagesOf } from './stages';
import { testsFirst } from './tests-first';

/** Something in the spec that the pipeline does not carry. */
export interface Omission {
  kind:
    | Unplaced['kind']
    | 'ticked'
    | 'checkbox'
    | 'unclosed'
    | 'unread-reference'
    | 'unread-criterion'
    | 'optional-criterion'
    | 'ordering';
  /** From the workspace. */
  file: string;
  line: number;
  /** The task's number, if it has one. */
  task: string | null;
  text: string;
}

export interface Imported {
  text: string;
  /** `finalGate` counts the criteria that no task's stage judges. */
  counts: Record<
    'tasks' | 'optional' | 'checkpoints' | 'criteria' | 'finalGate' | 'stages' | 'parallel',
    number
  >;
  /** The files with no criteria that can be read, which the final gate judges whole. */
  wholeFiles: string[];
  omissions: Omission[];
}

/** Why there is no pipeline to write. */
export interface ImportFailure {
  cause: 'no-tasks' | 'all-ticked' | 'too-many-tasks';
  unclosed: number | null;
}

const LONGEST_OMISSION = 120;

export function importSpec(
  spec: Spec,
  { all, agent }: { all: boolean; agent: Preset },
): Imported | ImportFailure {
  const read = readCriteria(spec.criteria);
  const list = tasksOf(spec, read.criteria);
  const { tasks, unclosed, graph } = list;
  if (tasks.length >= MAX_STAGES) return { cause: 'too-many-tasks', unclosed };
  const selection = select(tasks, all);
  const { included, ticked } = selection;
  const work = included.filter(({ checkpoint }) => !checkpoint);
  if (work.length === 0)
    return { cause: ticked.some(({ checkpoint }) => !checkpoint) ? 'all-ticked' : 'no-tasks', unclosed };

  const criteria = new Criteria(read.criteria);
  const { waves, unfollowed } = orderTasks(tasks, included, graph, obstacleToIsolation(spec));
  const selected = new Set([...included, ...ticked]);
  const early = testsFirst(
    graph ? [...ticked, ...waves.flat()] : tasks.filter((task) => selected.has(task)),
    waves,
  );
  const placement = placeCriteria(selection, waves, criteria, early);
  const wholeFiles = unreadFiles(spec.criteria, read);
  const sources = {
    ...selection,
    ...placement,
    ...early,
    spec,
    criteria,
    wholeFiles,
    repeated: repeats(tasks),
  };
  const stages = stagesOf(partsOf(waves, tasks), sources);

  const omission = (
    kind: Omission['kind'],
    line: number,
    task: Task | null,
    text: string,
    file = spec.tasks.name,
  ): Omission => ({
    kind,
    file,
    line,
    task: task?.number ?? null,
    text: short(text, LONGEST_OMISSION),
  });
  const inTasks = linesOf(tasks);
  const hasCriteria = spec.criteria.some(({ name }) => name === spec.tasks.name);
  const unread = [...read.unread, ...(hasCriteria ? [] : unreadBesideTasks(spec.tasks, list))];
  const omissions = [
    ...ticked.map((task) => omission('ticked', task.line, task, task.title)),
    ...ticked.flatMap((task) =>
      task.openBoxes.map(({ line, title }) =>
        omission('ticked', line, task, `not ticked, but in a task that is: ${title}`),
      ),
    ),
    ...placement.unplaced.map(({ kind, task, reference }) => omission(kind, task.line, task, reference)),
    ...[...new Set(included.flatMap((task) => [task.parent ?? [], task].flat()))].flatMap((task) =>
      unreadReferences(task).map(({ line, text }) => omission('unread-reference', line, task, text)),
    ),
    ...[...placement.optional].map(([{ id, text }, task]) =>
      omission('optional-criterion', task.line, task, `${id} ${text}`),
    ),
    ...unread
      .filter(({ file, line }) => file !== spec.tasks.name || !inTasks.has(line))
      .map(({ file, line, text }) => omission('unread-criterion', line, null, text, file)),
    ...unfollowed.map(({ line, task, text }) => omission('ordering', line, task, text)),
    ...list.unreadOrder.map(({ line, text }) => omission('ordering', line, null, text)),
    ...list.strays.map(({ line, title }) => omission('checkbox', line, null, title)),
    ...(unclosed === null ? [] : [omission('unclosed', unclosed, null, 'the rest of the file')]),
  ];
  return {
    text: writePipeline(spec, stages, agent),
    counts: {
      tasks: work.length,
      optional: work.filter(({ optional }) => optional).length,
      checkpoints: included.length - work.length,
      criteria: criteria.all.length,
      finalGate:
        criteria.all.length - [...placement.judged.values()].reduce((sum, { size }) => sum + size, 0),
      stages: stages.length,
      parallel: stages.filter(({ isolated }) => isolated).length,
    },
    wholeFiles,
    omissions: omissions.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line),
  };
}

function tasksOf({ tasks: file, criteria: [first = file] }: Spec, criteria: FileCriterion[]): TaskList {
  const format = formatOf(first);
  // Kiro and Spec Kit have one form of tasks.md, whatever form the criteria beside it take.
  if (first.name !== file.name) return format.name === 'openspec' ? format.tasks(file) : readTasks(file.text);
  // In one file, criteria may have boxes too.
  const list = format.tasks(file);
  const source = new Source(file.name, file.text);
  const lines = new Set(format.name === 'ralph' ? [] : criteria.map((each) => source.range(each).line));
  const tasks = list.tasks.filter(({ line }) => !lines.has(line));
  return {
    ...list,
    tasks: tasks.length > 0 ? tasks : list.tasks,
    strays: list.strays.filter(({ line }) => !lines.has(line)),
  };
}

function obstacleToIsolation({ branching, inGit }: Spec): string | null {
  if (!branching) return inGit ? 'the repository has no commit' : 'a worktree needs git';
  return 'obstacle' in branching ? branching.obstacle : null;
}

function repeats(tasks: Task[]): Set<string | null> {
  const last = new Map(tasks.map((task) => [task.number, task]));
  return new Set(tasks.filter((task) => last.get(task.number) !== task).map(({ number }) => number));
}
