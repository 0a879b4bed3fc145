// Which tasks share a stage, and which stage ticks each box.
import type { Section, Task } from '../specs/tasks';
import { hasInstructions } from './references';

/** The tasks of one stage. */
export type Part = [Task, ...Task[]];

const MOST_TASKS = 20;

/** Neighbouring one-line tasks under one heading become one stage. Gives the stages of each wave. */
export function partsOf(waves: Task[][], tasks: Task[]): Part[][] {
  const headings = new Set(tasks.map(({ sections }) => sections.at(-1)));
  // One heading over all the tasks, such as "Tasks", says nothing of which belong together.
  const groups = (section: Section | undefined): boolean =>
    section !== undefined && (headings.size > 1 || section.number !== null);
  const staged: Part[][] = [];
  for (const wave of waves) {
    const [task] = wave;
    const [part, beside] = staged.at(-1) ?? [];
    const section = task?.sections.at(-1);
    const joins =
      task &&
      part &&
      !beside &&
      wave.length === 1 &&
      part.length < MOST_TASKS &&
      groups(section) &&
      [task, part[0]].every(
        (each) => isOneLine(each) && each.sections.at(-1) === section && each.optional === task.optional,
      );
    if (joins) part.push(task);
    else staged.push(wave.map((each) => [each]));
  }
  return staged;
}

/** Its line may wrap, and it may have references and boxes under it, but no list or paragraph of instructions. */
function isOneLine(task: Task): boolean {
  const boxes = new Set(task.boxes);
  const own = task.lines.slice(1).filter(({ line }) => !boxes.has(line));
  const details = own
    .map(({ text }) => text)
    .join('\n')
    .trimEnd();
  const wraps = !/^\s*(?:[-*+]\s|\d+[.)]\s|```|$)/m.test(details);
  const isHeading = task.boxes[0] !== task.line;
  return !task.checkpoint && !isHeading && (wraps || !hasInstructions({ ...task, details }));
}

/** The stages after all the tasks: the final gate, and the one that runs only with the optional tasks. */
export type Ending = 'final' | 'final-optional';

/**
 * The lines of the boxes that each stage ticks.
 * A task with sub-tasks waits for all the required ones, and a checkpoint for its approval.
 */
export function boxesByStage(staged: Part[][]): Map<Part | Ending, number[]> {
  const owners = new Map<Task, Part | Ending>();
  for (const wave of staged) {
    const waiting = new Set<Task>();
    for (const part of wave) {
      // No stage shows both that an optional checkpoint was reached and that it was approved.
      for (const task of part.filter(({ checkpoint, optional }) => !(checkpoint && optional))) {
        for (let each: Task | null = task; each && (each.optional || !task.optional); each = each.parent) {
          // Of stages that run side by side, any may be the last to pass.
          const isShared = wave.length > 1 && waiting.has(each);
          const ending = each.optional ? 'final-optional' : 'final';
          owners.set(each, task.checkpoint || isShared || owners.get(each) === 'final' ? ending : part);
          waiting.add(each);
        }
      }
    }
  }
  const boxes = new Map<Part | Ending, number[]>();
  for (const [task, owner] of owners) boxes.set(owner, [...(boxes.get(owner) ?? []), ...task.boxes]);
  return boxes;
}
