// Puts tasks in waves: those of one wave run side by side, after all of the wave before.
import { groupBy } from '../group-by';
import { dependenciesIn, type Ordering } from '../specs/task-order';
import type { Task } from '../specs/tasks';

export interface Order {
  waves: Task[][];
  /** What the spec says of order, and the waves do not follow. */
  unfollowed: { line: number; task: Task | null; text: string }[];
}

const PARALLEL = /^(?:\[\w+\]\s*){0,3}\[P\]|^\(P\)|[[(]P[\])]$/;
const FILE = /(?<![\w./-])(?:[\w.-]{1,80}\/){0,12}[\w-][\w.-]{0,80}\.[a-z]{1,5}(?![\w/(])/g;

/** `obstacle` is why no stage can have a worktree, if none can. */
export function orderTasks(
  tasks: Task[],
  included: Task[],
  graph: Ordering['graph'],
  obstacle: string | null,
): Order {
  const wanted = (graph ? byGraph(included, graph.waves) : byMarks(included)).flatMap(withoutClashes);
  const waves = obstacle === null ? wanted : wanted.flat().map((task) => [task]);
  const numbers = new Set(tasks.map(({ number }) => number));
  const unknown = (graph?.waves.flat() ?? []).filter((number) => !numbers.has(number));
  const serial = obstacle === null ? [] : wanted.flatMap(([first, second]) => (first && second ? first : []));
  return {
    waves,
    unfollowed: [
      ...unknown.map((number) => ({
        line: graph?.line ?? 1,
        task: null,
        text: `the graph's task ${number} is not in the file`,
      })),
      ...serial.map((task) => ({ line: task.line, task, text: `runs alone, as ${obstacle}` })),
      ...brokenDependencies(waves, numbers),
    ],
  };
}

/** Neighbours under one heading and parent, each marked `[P]`. */
function byMarks(included: Task[]): Task[][] {
  const waves: Task[][] = [];
  for (const [at, task] of included.entries()) {
    const before = included[at - 1];
    const joins =
      before &&
      [before, task].every(({ title }) => PARALLEL.test(title)) &&
      before.sections.at(-1) === task.sections.at(-1) &&
      before.parent === task.parent;
    if (joins) waves.at(-1)?.push(task);
    else waves.push([task]);
  }
  return waves;
}

/**
 * The sub-tasks of a task in the graph take its place, one after another.
 * A task that the graph leaves out, as it does checkpoints, runs alone after all that are above it in the file.
 */
function byGraph(included: Task[], graph: string[][]): Task[][] {
  const waveOf = new Map(graph.flatMap((numbers, wave) => numbers.map((number) => [number, wave] as const)));
  const turns = new Map<Task, number>();
  let latest = -1;
  const ranked = included.map((task, at) => {
    let named: Task | null = task;
    while (named && !waveOf.has(named.number ?? '')) named = named.parent;
    if (!named) return { task, wave: latest, turn: included.length + at };
    const wave = waveOf.get(named.number ?? '') ?? 0;
    const turn = turns.get(named) ?? 0;
    turns.set(named, turn + 1);
    latest = Math.max(latest, wave);
    return { task, wave, turn };
  });
  ranked.sort((a, b) => a.wave - b.wave || a.turn - b.turn);
  const waves = groupBy(ranked, ({ wave, turn }) => `${wave} ${turn}`);
  return [...waves.values()].map((wave) => wave.map(({ task }) => task));
}

/** Splits a wave before a task that needs one of it, or names the same file, since their merges would conflict. */
function withoutClashes(wave: Task[]): Task[][] {
  if (wave.length === 1) return [wave];
  const parts: Task[][] = [];
  let taken = new Set<string | Task | null>();
  for (const task of wave) {
    const files = task.lines
      .flatMap(({ text }) => text.match(FILE) ?? [])
      .filter((name) => name.includes('/'));
    const needs = [...files, ...task.lines.flatMap(({ text }) => dependenciesIn(text)), task.parent ?? ''];
    const part = parts.at(-1);
    if (part && !task.checkpoint && !part[0]?.checkpoint && !needs.some((each) => taken.has(each)))
      part.push(task);
    else {
      parts.push([task]);
      taken = new Set();
    }
    for (const each of [...files, task.number, task]) taken.add(each);
  }
  return parts;
}

function brokenDependencies(waves: Task[][], numbers: Set<string | null>): Order['unfollowed'] {
  const waveOf = new Map(waves.flatMap((wave, at) => wave.map(({ number }) => [number, at] as const)));
  return waves.flatMap((wave, at) =>
    wave.flatMap((task) =>
      task.lines.flatMap(({ line, text }) =>
        dependenciesIn(text)
          .filter(
            (number) => number !== task.number && (!numbers.has(number) || (waveOf.get(number) ?? -1) >= at),
          )
          .map((number) => ({ line, task, text: `needs ${number}, which does not come before it` })),
      ),
    ),
  );
}
