// Reads the tasks of the formats that keep them beside their criteria: a BMAD story, and a Ralph prd.json.
import { readRalph } from './ralph';
import { readStories, type Story } from './ralph-stories';
import type { SpecFile } from './reading';
import { isTasksHeading } from './sections';
import type { TaskLine } from './task-lines';
import { outermostBoxes, readTasks, type Task, type TaskList } from './tasks';

const ABOUT_ORDER = /depend|block|after|parallel/i;

/** The outermost boxes under the heading of tasks. Their subtasks are their details. */
export function readBmadTasks({ text }: SpecFile): TaskList {
  return readTasks(text, (lines) => {
    let level = 0;
    const under = lines.filter((line: TaskLine) => {
      if (line.kind === 'heading' && line.level <= (level || 6))
        level = isTasksHeading(line.text) ? line.level : 0;
      return level > 0;
    });
    return outermostBoxes(under);
  });
}

/** Each story is a task. Ralph takes the one with the lowest `priority` first. */
export function readRalphTasks(file: SpecFile): TaskList {
  const { stories = [], strays = [] } = readStories(file.text) ?? {};
  const groups = new Set(readRalph(file).criteria.map(({ group }) => group));
  const priority = ({ fields }: Story): number =>
    typeof fields.priority === 'number' ? fields.priority : Number.MAX_SAFE_INTEGER;
  return {
    tasks: stories
      .toSorted((a, b) => priority(a) - priority(b))
      .map((story) => taskOf(story, groups.has(story.id))),
    strays: strays.map((line) => ({ line, title: 'an item of "userStories" that is no story' })),
    unclosed: null,
    graph: null,
    unreadOrder: stories.flatMap(({ line, fields }) =>
      Object.entries(fields)
        .filter(([key, value]) => ABOUT_ORDER.test(key) && [value].flat().some(Boolean))
        .map(([key, value]) => ({ line, text: `${key}: ${JSON.stringify(value)}` })),
    ),
  };
}

function taskOf({ id, line, passes, fields }: Story, hasCriteria: boolean): Task {
  const texts = (key: string): string[] =>
    [fields[key]].flat().filter((each): each is string => typeof each === 'string' && each.trim() !== '');
  const details = [
    ...texts('description'),
    ...texts('acceptanceCriteria').map((each) => `- ${each}`),
    ...texts('notes').map((each) => `Notes: ${each}`),
  ];
  return {
    number: id,
    line,
    title: texts('title').join(' '),
    details: details.join('\n'),
    lines: [],
    boxes: [line],
    openBoxes: [],
    ...(hasCriteria && { owns: id }),
    done: passes,
    optional: false,
    checkpoint: false,
    parent: null,
    sections: [],
  };
}
