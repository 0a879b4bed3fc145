// The stage for each task, and the final gate.
import { posix } from 'node:path';
import { groupBy } from '../group-by';
import { listed } from '../reporting/wording';
import type { Task } from '../specs/tasks';
import type { Criteria } from './criteria';
import type { Placement } from './placement';
import { literal, type Selection, type Spec, short } from './spec';

export interface ImportedStage {
  id: string;
  name: string;
  /** Lines of a comment above it. */
  comments: string[];
  optional: boolean;
  prompt: string | null;
  /** Whether the project's tests must pass. */
  tested: boolean;
  /** The sentence by which a judge checks that the task was done. */
  done: string | null;
  refs: string[];
  approval: string | null;
}

interface Sources extends Selection, Placement {
  spec: Spec;
  criteria: Criteria;
  failing: Set<Task>;
  /** The numbers that several tasks have. */
  repeated: Set<string | null>;
}

const LONGEST_TITLE = 100;

export function stagesOf(sources: Sources): ImportedStage[] {
  const { included, spec, criteria, judged, rest, failing } = sources;
  const uses = new Map<string, number>();
  const unplaced = groupBy(sources.unplaced, ({ task }) => task);

  const stages = included.map((task, index): ImportedStage => {
    const before = included[index - 1];
    const id = idOf(task, before, index);
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    const lost = unplaced.get(task)?.map(({ reference }) => reference);
    const comments = [...titlesAbove(task, before), ...(lost ? [`Not placed: ${lost.join(', ')}`] : [])];
    const place = placeOf(task, sources);
    return {
      id: use === 1 ? id : `${id}_${use}`,
      name: literal(short(task.title)),
      comments: comments.map((comment) => short(comment, LONGEST_TITLE)),
      optional: task.optional,
      prompt: task.checkpoint ? null : literal(promptOf(task, place, sources)),
      tested: spec.tests !== null && !failing.has(task),
      done: task.checkpoint ? null : literal(`The work shall complete ${place}.`),
      refs: criteria.refs(judged.get(task) ?? new Set()),
      approval: task.checkpoint ? literal(textOf(task)) : null,
    };
  });

  const tested = spec.tests !== null;
  if (rest.size === 0 && (!tested || stages.at(-1)?.tested)) return stages;
  const comments = rest.size > 0 ? ['The criteria that no stage above is certain to prove.'] : [];
  const blank = { optional: false, prompt: null, done: null, approval: null };
  return [
    ...stages,
    { ...blank, id: 'final', name: 'Final gate', comments, tested, refs: criteria.refs(rest) },
  ];
}

function idOf({ number, checkpoint }: Task, before: Task | undefined, index: number): string {
  const dashed = (text: string): string => text.replaceAll('.', '-');
  if (number === null && checkpoint)
    return before?.number ? `checkpoint-after-${dashed(before.number)}` : 'checkpoint';
  if (number?.startsWith('T')) return number;
  return `${checkpoint ? 'checkpoint' : 'task'}-${dashed(number ?? String(index + 1))}`;
}

/** The phase and the parent task that begin here. */
function titlesAbove({ sections: [phase], parent }: Task, before: Task | undefined): string[] {
  const newPhase =
    phase && phase !== before?.sections[0] && !/^(?:\w+ )?tasks?(?: list)?$/i.test(phase.title);
  const newParent = parent && parent !== before && parent !== before?.parent;
  return [...(newPhase ? [phase.title] : []), ...(newParent ? [headOf(parent)] : [])];
}

function placeOf({ number, line }: Task, { spec, repeated }: Sources): string {
  const task = number === null || repeated.has(number) ? `the task on line ${line}` : `task ${number}`;
  return `${task} of \`${posix.join(spec.folder, spec.tasks.name)}\``;
}

function promptOf(task: Task, place: string, { spec, children }: Sources): string {
  const reading = [...(spec.requirements ? [spec.requirements.name] : []), ...spec.reading];
  const hasChildren = (children.get(task)?.length ?? 0) > 0;
  return [
    `Do ${place}, and no other task.${hasChildren ? ' Leave its numbered sub-tasks.' : ''}\n`,
    reading.length > 0 ? `First read ${listed(reading, 'and')} in the same folder.\n` : '',
    task.parent ? `It is a part of: ${short(headOf(task.parent), LONGEST_TITLE)}\n` : '',
    `\n${textOf(task)}`,
  ].join('');
}

function headOf({ number, title }: Task): string {
  return number === null ? title : `${number}${/^\d+$/.test(number) ? '.' : ''} ${title}`;
}

function textOf(task: Task): string {
  const head = task.checkpoint ? task.title || 'Checkpoint' : headOf(task);
  return `${[head, task.details].join('\n').trimEnd()}\n`;
}
