// Turns a spec's texts into a pipeline's text, and lists what had to be left out.
import { MAX_STAGES } from '../files/limits';
import type { Preset } from '../plan';
import { readRequirements } from '../specs/requirements';
import { readTasks, type Task, type TaskList } from '../specs/tasks';
import { Criteria } from './criteria';
import { placeCriteria, testsFirst, type Unplaced } from './placement';
import { type Spec, select, short } from './spec';
import { stagesOf, writePipeline } from './stages';

/** Something in tasks.md that the pipeline does not carry. */
export interface Omission {
  kind: Unplaced['kind'] | 'ticked' | 'checkbox' | 'unclosed';
  line: number;
  /** The task's number, if it has one. */
  task: string | null;
  text: string;
}

export interface Imported {
  text: string;
  counts: { tasks: number; optional: number; checkpoints: number; criteria: number; finalGate: number };
  omissions: Omission[];
}

/** Why there is no pipeline to write. */
export interface ImportFailure {
  cause: 'no-tasks' | 'all-ticked' | 'too-many-tasks';
  unclosed: number | null;
}

export function importSpec(
  spec: Spec,
  { all, agent }: { all: boolean; agent: Preset },
): Imported | ImportFailure {
  const list = readTasks(spec.tasks.text);
  const { tasks, unclosed } = list;
  if (tasks.length >= MAX_STAGES) return { cause: 'too-many-tasks', unclosed };
  const selection = select(tasks, all);
  const { included, ticked } = selection;
  const work = included.filter(({ checkpoint }) => !checkpoint);
  if (work.length === 0)
    return { cause: ticked.some(({ checkpoint }) => !checkpoint) ? 'all-ticked' : 'no-tasks', unclosed };

  const criteria = new Criteria(readRequirements(spec.requirements?.text ?? ''));
  const early = testsFirst(tasks, included);
  const placement = placeCriteria(included, criteria, early);
  const stages = stagesOf({ ...selection, ...placement, ...early, spec, criteria, repeated: repeats(tasks) });
  return {
    text: writePipeline(spec, stages, agent),
    counts: {
      tasks: work.length,
      optional: work.filter(({ optional }) => optional).length,
      checkpoints: included.length - work.length,
      criteria: criteria.all.length,
      finalGate: placement.rest.size,
    },
    omissions: omissionsOf(list, ticked, placement.unplaced),
  };
}

function repeats(tasks: Task[]): Set<string | null> {
  const last = new Map(tasks.map((task) => [task.number, task]));
  return new Set(tasks.filter((task) => last.get(task.number) !== task).map(({ number }) => number));
}

function omissionsOf({ strays, unclosed }: TaskList, ticked: Task[], unplaced: Unplaced[]): Omission[] {
  const omission = (kind: Omission['kind'], line: number, task: string | null, text: string): Omission => ({
    kind,
    line,
    task,
    text: short(text),
  });
  return [
    ...ticked.map(({ line, number, title }) => omission('ticked', line, number, title)),
    ...unplaced.map(({ kind, task, reference }) => omission(kind, task.line, task.number, reference)),
    ...strays.map(({ line, title }) => omission('checkbox', line, null, title)),
    ...(unclosed === null ? [] : [omission('unclosed', unclosed, null, 'the rest of the file')]),
  ].sort((a, b) => a.line - b.line);
}
