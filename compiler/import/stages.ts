// The stages for a spec's tasks, and the final gate.
import { groupBy } from '../group-by';
import { listed } from '../reporting/wording';
import { readBoxes } from '../specs/boxes';
import type { Requirement } from '../specs/reading';
import type { Task } from '../specs/tasks';
import type { Criteria } from './criteria';
import { boxesByStage, type Ending, type Part } from './parts';
import type { Placement } from './placement';
import { literal, type Selection, type Spec, short } from './spec';

export interface ImportedStage {
  id: string;
  name: string;
  /** Lines of a comment above it. */
  comments: string[];
  /** Null for a stage that needs only the one above it. */
  needs: string[] | null;
  isolated: boolean;
  optional: boolean;
  /** How long its tasks may take. */
  minutes: number;
  prompt: string | null;
  /** Whether the project's tests must pass. */
  tested: boolean;
  /** The sentences by which a judge checks that each task was done. */
  done: { id: string; text: string }[];
  refs: string[];
  approval: string | null;
  /** The names of the boxes that its pass ticks. */
  boxes: string[];
}

interface Sources extends Selection, Placement {
  spec: Spec;
  criteria: Criteria;
  /** The files of criteria in which none can be read, so that a judge must read each whole. */
  wholeFiles: string[];
  failing: Set<Task>;
  /** The numbers that several tasks have. */
  repeated: Set<string | null>;
}

const LONGEST_TITLE = 100;
const MINUTES_A_TASK = 10;
const BLANK = {
  comments: [],
  needs: null,
  isolated: false,
  optional: false,
  minutes: 0,
  prompt: null,
  tested: false,
  done: [],
  refs: [],
  approval: null,
  boxes: [],
};

/** `staged` has the stages of each wave. */
export function stagesOf(staged: Part[][], sources: Sources): ImportedStage[] {
  const { spec } = sources;
  const names = groupBy(readBoxes(spec.tasks.name, spec.tasks.text), ({ line }) => line);
  const lines = boxesByStage(staged);
  const boxesOf = (stage: Part | Ending): string[] =>
    (lines.get(stage) ?? [])
      .toSorted((a, b) => a - b)
      .flatMap((line) => names.get(line)?.shift()?.name ?? []);
  const unplaced = groupBy(sources.unplaced, ({ task }) => task);
  const uses = new Map<string, number>();
  const waves: ImportedStage[][] = [];
  let before: Task | undefined;
  let position = 0;
  for (const wave of staged) {
    const stages = wave.map((part): ImportedStage => {
      const id = idOf(part, before, ++position);
      const use = (uses.get(id) ?? 0) + 1;
      uses.set(id, use);
      const lost = part.flatMap((task) => unplaced.get(task) ?? []).map(({ reference }) => reference);
      const comments = [
        ...titlesAbove(part, before),
        ...(lost.length > 0 ? [`Not placed: ${lost.join(', ')}`] : []),
      ];
      before = part.at(-1);
      return {
        ...stageOf(part, sources),
        id: use === 1 ? id : `${id}_${use}`,
        comments: comments.map((comment) => short(comment, LONGEST_TITLE)),
        isolated: wave.length > 1,
        boxes: boxesOf(part),
      };
    });
    // A checkpoint may have nothing to check until its approval.
    const checked = stages.filter(({ prompt, tested, refs }) => prompt !== null || tested || refs.length > 0);
    if (checked.length > 0) waves.push(checked);
  }
  const all = [...waves, ...endingOf(waves.at(-1) ?? [], sources, boxesOf).map((stage) => [stage])];
  return all.flatMap((wave, at) => {
    const earlier = all[at - 1] ?? [];
    const needs = wave.length > 1 || earlier.length > 1 ? earlier.map(({ id }) => id) : null;
    return wave.map((stage) => ({ ...stage, needs }));
  });
}

function stageOf(part: Part, sources: Sources): Omit<ImportedStage, 'id'> {
  const { spec, criteria, judged, failing } = sources;
  const [first] = part;
  const work = first.checkpoint ? [] : part;
  return {
    ...BLANK,
    name: literal(short(part.length > 1 ? (first.sections.at(-1)?.title ?? '') : first.title)),
    optional: first.optional,
    minutes: work.length * MINUTES_A_TASK,
    prompt: first.checkpoint ? null : literal(promptOf(part, sources)),
    tested: spec.tests !== null && !failing.has(part.at(-1) ?? first),
    done: work.map((task, at) => ({
      id: part.length > 1 ? `done-${at + 1}` : 'done',
      text: literal(`The work shall complete ${placeOf(task, sources)} of \`${spec.tasks.name}\`.`),
    })),
    refs: criteria.refs(new Set(part.flatMap((task) => [...(judged.get(task) ?? [])]))),
  };
}

/** The gates that judge the final files. `last` is the wave before them. */
function endingOf(
  last: ImportedStage[],
  sources: Sources,
  boxesOf: (stage: Ending) => string[],
): ImportedStage[] {
  const { spec, criteria, optional, included, wholeFiles } = sources;
  const refs = (wanted: boolean): string[] =>
    criteria.refs(new Set(criteria.all.filter((each: Requirement) => optional.has(each) === wanted)));
  const tested = spec.tests !== null;
  const together = [{ id: 'done', text: 'The work of the tasks shall fit together.' }];
  const checkpoints = included.filter(({ checkpoint }) => checkpoint);
  const extra = {
    ...BLANK,
    id: 'final-optional',
    name: 'Optional criteria',
    optional: true,
    refs: refs(true),
    boxes: boxesOf('final-optional'),
  };
  const final = {
    ...BLANK,
    id: 'final',
    name: 'Final gate',
    comments: ['It judges the final files, on which any later task may have undone an earlier one.'],
    tested,
    done: wholeFiles.map((name, at) => ({
      id: wholeFiles.length > 1 ? `spec-${at + 1}` : 'spec',
      text: literal(`The work shall meet every requirement in \`${name}\`.`),
    })),
    refs: refs(false),
    approval: checkpoints.length > 0 ? literal(checkpoints.map(textOf).join('\n')) : null,
    boxes: boxesOf('final'),
  };
  const [only, beside] = last;
  // A baseline would tolerate a test that an earlier task left failing.
  const endsTested =
    !tested || (only?.tested && !only.optional && (!spec.tests?.skipsIn || only.prompt === null));
  const isNeeded =
    final.refs.length + final.done.length + final.boxes.length > 0 || final.approval || beside || !endsTested;
  return [...(extra.refs.length + extra.boxes.length > 0 ? [extra] : []), ...(isNeeded ? [final] : [])].map(
    (stage) =>
      stage.tested || stage.refs.length + stage.done.length > 0 || stage.approval
        ? stage
        : { ...stage, done: together },
  );
}

function idOf(
  [{ number, checkpoint, sections }, ...others]: Part,
  before: Task | undefined,
  position: number,
): string {
  const dashed = (text: string): string => text.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 40);
  if (others.length > 0 && !number?.startsWith('T'))
    return `part-${dashed(sections.at(-1)?.number ?? String(position))}`;
  if (number === null && checkpoint)
    return before?.number ? `checkpoint-after-${dashed(before.number)}` : 'checkpoint';
  if (number && /^[A-Z]+-?\d/.test(number))
    return dashed([number, ...others.slice(-1).map((last) => last.number ?? 'on')].join('-'));
  return `${checkpoint ? 'checkpoint' : 'task'}-${dashed(number ?? String(position))}`;
}

/** The phase and the parent task that begin here. */
function titlesAbove([{ sections, parent }, ...others]: Part, before: Task | undefined): string[] {
  const [phase] = sections;
  const isItsName = others.length > 0 && sections.length === 1;
  const newPhase =
    phase && phase !== before?.sections[0] && !/^(?:\w+ )?tasks?(?: list| \/ subtasks)?$/i.test(phase.title);
  const newParent = parent && parent !== before && parent !== before?.parent;
  return [...(newPhase && !isItsName ? [phase.title] : []), ...(newParent ? [headOf(parent)] : [])];
}

function placeOf({ number, line }: Task, { repeated }: Sources): string {
  return number === null || repeated.has(number) ? `the task on line ${line}` : `task ${number}`;
}

function promptOf(part: Part, sources: Sources): string {
  const { spec, children } = sources;
  const [first] = part;
  const what = part.length > 1 ? `these ${part.length} tasks` : placeOf(first, sources);
  const own = new Set(part);
  const hasChildren = part.some((task) => children.get(task)?.some((child) => !own.has(child)));
  const texts = part.map((task, at) => {
    const { parent } = task;
    const isNew = parent && !own.has(parent) && parent !== part[at - 1]?.parent;
    return `${isNew && part.length > 1 ? `Of ${headOf(parent)}\n` : ''}${task.number === null && part.length > 1 ? '- ' : ''}${textOf(task)}`;
  });
  const above = part.length > 1 ? first.sections.at(-1)?.title : first.parent && headOf(first.parent);
  return [
    `Do ${what} of \`${spec.tasks.name}\`, and no other task.${hasChildren ? ' Leave its other numbered sub-tasks.' : ''}\n`,
    spec.reading.length > 0
      ? `First read ${listed(spec.reading, 'and')} in the same folder.\n`
      : 'First read that file.\n',
    spec.tickable ? 'Leave the spec as it is. Pawl marks a task as done when it passes.\n' : '',
    above ? `It is a part of: ${short(above, LONGEST_TITLE)}\n` : '',
    `\n${texts.join('')}`,
  ].join('');
}

function headOf({ number, title }: Task): string {
  return number === null ? title : `${number}${/^\d+$/.test(number) ? '.' : ''} ${title}`;
}

function textOf(task: Task): string {
  const head = task.checkpoint ? task.title || 'Checkpoint' : headOf(task);
  return `${[head, task.details].join('\n').trimEnd()}\n`;
}
