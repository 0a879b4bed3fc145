// The spec formats. A new one is a file and a line here.
import { isBmadStory, readBmadStory } from './bmad';
import { isChecklist, readChecklist } from './checklist';
import { capabilityOf, isOpenSpec, readOpenSpec } from './openspec';
import { isRalph, readRalph } from './ralph';
import type { Reading, SpecFile } from './reading';
import { readNumberedSpec } from './requirements';
import { readBmadTasks, readRalphTasks } from './story-tasks';
import { readEveryBox, readTasks, type TaskList } from './tasks';

export type FormatName = 'ralph' | 'openspec' | 'bmad' | 'checklist' | 'numbered';

export interface SpecFormat {
  name: FormatName;
  /** Whether a file of criteria is in this format. */
  matches(file: SpecFile): boolean;
  criteria(file: SpecFile): Reading;
  /** Reads the spec's tasks, from the same file or from the tasks.md beside it. */
  tasks(file: SpecFile): TaskList;
  /** What starts the file's ids even when it is read alone. Files that share it are parts of one spec. */
  prefix?(file: SpecFile): string | undefined;
}

/** Kiro, Spec Kit, and any other file of numbered or labelled criteria. */
const NUMBERED: SpecFormat = {
  name: 'numbered',
  matches: () => true,
  criteria: readNumberedSpec,
  tasks: ({ text }) => readTasks(text),
};

/** The first that matches reads the file. */
export const FORMATS: SpecFormat[] = [
  { name: 'ralph', matches: isRalph, criteria: readRalph, tasks: readRalphTasks },
  {
    name: 'openspec',
    matches: isOpenSpec,
    criteria: readOpenSpec,
    tasks: readEveryBox,
    prefix: capabilityOf,
  },
  { name: 'bmad', matches: isBmadStory, criteria: readBmadStory, tasks: readBmadTasks },
  { name: 'checklist', matches: isChecklist, criteria: readChecklist, tasks: readEveryBox },
  NUMBERED,
];

export function formatOf(file: SpecFile): SpecFormat {
  return FORMATS.find(({ matches }) => matches(file)) ?? NUMBERED;
}
