// What a task list says of the order of its tasks.
import type { TaskLine } from './task-lines';

export interface Ordering {
  /** Kiro's graph: each wave's tasks may run side by side, once the waves before it are done. */
  graph: { line: number; waves: string[][] } | null;
  /** Other headings and blocks about order, which are not followed. */
  unreadOrder: { line: number; text: string }[];
}

const ABOUT_ORDER =
  /depend[eê]nc|dépendance|abhängig|execution order|critical path|order of|parallel|paralel|\bwaves?\b|зависимост|依存|依赖|並列|并行|의존/i;
const TASK_ID = String.raw`(?:T-?\d+[a-z]?|\d{1,4}(?:\.\d{1,4}){0,8})`;
const IDS = String.raw`(?:tasks?\s)?${TASK_ID}(?:(?:[,、–-]\s?|,?\s(?:and|&)\s)(?:task\s)?${TASK_ID}){0,50}(?![a-z\d%])`;
const DEPENDS = new RegExp(
  String.raw`(?:depends(?:\son)?|dependencies|blocked\sby|depende\sde|依存|依赖|(?:after|requires|needs)(?=\s(?:T\d|tasks?\s\d)))[_*]{0,3}[:：]?[_*\s]{0,4}(${IDS})`,
  'gi',
);

/** An order in prose or in a table. */
const STATES_ORDER = /\bdepends on\b|\bblocked by\b|^[-*\s]*dependencies\**:(?![*\s]*(?:none|$))/i;

export function isAboutOrder(heading: string): boolean {
  return ABOUT_ORDER.test(heading.slice(0, 300));
}

/** The numbers of the tasks that a line says must come first. A range gives its two ends. */
export function dependenciesIn(text: string): string[] {
  return [...text.matchAll(DEPENDS)].flatMap(([, list = '']) => list.match(new RegExp(TASK_ID, 'g')) ?? []);
}

/** `taskLines` are the lines that belong to tasks. */
export function readOrdering(lines: TaskLine[], taskLines: Set<number>): Ordering {
  const ordering: Ordering = { graph: null, unreadOrder: [] };
  /** The heading about order that the line is under. One over tasks or over the graph is not listed. */
  let heading: { line: number; text: string; level: number } | undefined;
  for (const [at, each] of lines.entries()) {
    const { line } = each;
    if (each.kind === 'heading' && each.level <= (heading?.level ?? 6)) {
      if (heading) ordering.unreadOrder.push({ line: heading.line, text: heading.text });
      heading = each.level > 1 && isAboutOrder(each.text) ? each : undefined;
    }
    if (taskLines.has(line)) heading = undefined;
    else if (!heading && each.kind === 'text' && STATES_ORDER.test(each.raw.slice(0, 500)))
      ordering.unreadOrder.push({ line, text: each.raw });
    const block = each.kind === 'code' && lines[at - 1]?.kind !== 'code' ? blockAt(lines, at) : '';
    if (!block.includes('"waves"')) continue;
    const waves = ordering.graph ? undefined : wavesIn(block);
    if (waves) ordering.graph = { line, waves };
    else ordering.unreadOrder.push({ line, text: 'a graph of waves that is a second one, or is not valid' });
    heading = undefined;
  }
  if (heading) ordering.unreadOrder.push({ line: heading.line, text: heading.text });
  return ordering;
}

/** Without its fences. */
function blockAt(lines: TaskLine[], start: number): string {
  let end = start;
  while (lines[end]?.kind === 'code') end++;
  return lines
    .slice(start + 1, end - 1)
    .map(({ raw }) => raw)
    .join('\n');
}

/** A wave is a list of numbers, or has one as `tasks`. */
function wavesIn(json: string): string[][] | undefined {
  let waves: unknown;
  try {
    waves = JSON.parse(json)?.waves;
  } catch {
    return undefined;
  }
  if (!Array.isArray(waves)) return undefined;
  const lists = waves.map((wave) => (Array.isArray(wave) ? wave : wave?.tasks));
  const isNumbers = (list: unknown): boolean =>
    Array.isArray(list) && list.every((each) => typeof each === 'string' || typeof each === 'number');
  return lists.every(isNumbers) ? lists.map((list) => list.map(String)) : undefined;
}
