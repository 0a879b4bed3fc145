// Lays out stages as a graph: stages in, boxes and lines out. It knows nothing of how they are drawn.
import { Graph, layout } from '@dagrejs/dagre';
import { groupBy } from '../../compiler/group-by';
import { DONE_BY } from '../../compiler/kinds';
import type { StageStatus, StageSummary } from '../summary';

export interface GraphStage extends Pick<StageSummary, 'id' | 'parent' | 'kind' | 'status'> {
  /** The paths of the stages that it needs. */
  needs: string[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A box by its top left corner. A `frame` holds other boxes, and `more` stands for stages that are left out. */
export type GraphNode<S> = Point &
  Size &
  ({ kind: 'stage' | 'frame'; stage: S } | { kind: 'more'; stages: S[] });

export interface GraphEdge {
  from: string;
  to: string;
  points: Point[];
}

export interface Layout<S> extends Size {
  /** A frame comes before what it holds. */
  nodes: GraphNode<S>[];
  edges: GraphEdge[];
}

export interface LayoutOptions<S> {
  direction: 'across' | 'down';
  /** The size of a stage's box, or of its frame's heading. Null asks for that of a `more` box. */
  measure(stage: S | null): Size;
}

const GAP = 12;
const RANK_GAP = { across: 52, down: 36 };

export function layOut<S extends GraphStage>(stages: S[], options: LayoutOptions<S>): Layout<S> {
  const inside = groupBy(stages, ({ parent }) => parent);

  function list(members: S[], parent: S | null): Layout<S> {
    const series = parent !== null && DONE_BY[parent.kind] === 'instances';
    const nested = members.some(({ id }) => inside.has(id));
    const { shown, hidden } = chooseShown(members, series ? (nested ? 'frames' : 'instances') : 'list');
    const parts = shown.map(box);
    const more = hidden.length > 0 ? [single({ kind: 'more', stages: hidden }, options.measure(null))] : [];
    if (series) return grid([...parts, ...more], nested ? 1 : 3);
    return grid([ranked(shown, parts, options.direction), ...more], 1);
  }

  function box(stage: S): Layout<S> {
    const heading = options.measure(stage);
    const members = inside.get(stage.id);
    if (!members) return single({ kind: 'stage', stage }, heading);
    const body = list(members, stage);
    const size = {
      width: Math.max(heading.width, body.width + 2 * GAP),
      height: heading.height + body.height + GAP,
    };
    const frame = single({ kind: 'frame', stage }, size);
    return place(frame, body, { x: (size.width - body.width) / 2, y: heading.height });
  }

  return list(inside.get(null) ?? [], null);
}

function single<S>(
  what: { kind: 'stage' | 'frame'; stage: S } | { kind: 'more'; stages: S[] },
  size: Size,
): Layout<S> {
  return { ...size, nodes: [{ ...what, ...size, x: 0, y: 0 }], edges: [] };
}

/** Adds a part to a layout, which grows to hold it. */
function place<S>(whole: Layout<S>, part: Layout<S>, at: Point): Layout<S> {
  const moved = <P extends Point>(point: P): P => ({ ...point, x: point.x + at.x, y: point.y + at.y });
  for (const node of part.nodes) whole.nodes.push(moved(node));
  for (const edge of part.edges) whole.edges.push({ ...edge, points: edge.points.map(moved) });
  whole.width = Math.max(whole.width, at.x + part.width);
  whole.height = Math.max(whole.height, at.y + part.height);
  return whole;
}

function grid<S>(parts: Layout<S>[], mostColumns: number): Layout<S> {
  const whole: Layout<S> = { width: 0, height: 0, nodes: [], edges: [] };
  const columns = Math.min(mostColumns, Math.ceil(parts.length / 4));
  const step = Math.max(...parts.map(({ width }) => width)) + GAP;
  let y = 0;
  for (const [index, part] of parts.entries()) {
    if (index > 0 && index % columns === 0) y = whole.height + GAP;
    place(whole, part, { x: (index % columns) * step, y });
  }
  return whole;
}

function ranked<S extends GraphStage>(
  stages: S[],
  parts: Layout<S>[],
  direction: LayoutOptions<S>['direction'],
): Layout<S> {
  const graph = new Graph();
  graph.setGraph({
    rankdir: direction === 'across' ? 'LR' : 'TB',
    nodesep: GAP,
    ranksep: RANK_GAP[direction],
  });
  // Dagre keeps nodes in plain objects, where an id such as `constructor` means something else.
  // It also breaks ties from last to first, so they go in backwards to come out as they were written.
  for (const [index, { width, height }] of [...parts.entries()].reverse())
    graph.setNode(`n${index}`, { width, height });
  const needs = directNeeds(stages);
  for (const [from, to] of needs.toReversed()) graph.setEdge(`n${from}`, `n${to}`, {});
  layout(graph);

  const whole: Layout<S> = { width: 0, height: 0, nodes: [], edges: [] };
  for (const [index, part] of parts.entries()) {
    const { x, y } = graph.node(`n${index}`) as Point;
    place(whole, part, { x: x - part.width / 2, y: y - part.height / 2 });
  }
  // Dagre aims each line at a box's centre. The middles of the facing sides make tidier ends.
  const side = (index: number, sign: number): Point => {
    const { x, y, width, height } = graph.node(`n${index}`) as Point & Size;
    return direction === 'across' ? { x: x + (sign * width) / 2, y } : { x, y: y + (sign * height) / 2 };
  };
  for (const [from, to] of needs) {
    const bends = (graph.edge(`n${from}`, `n${to}`).points as Point[]).slice(1, -1);
    const points = [side(from, 1), ...bends, side(to, -1)];
    whole.edges.push({ from: stages[from]?.id ?? '', to: stages[to]?.id ?? '', points });
    for (const { x, y } of bends)
      Object.assign(whole, { width: Math.max(whole.width, x), height: Math.max(whole.height, y) });
  }
  return whole;
}

// What a graph leaves out, so that a large run stays readable and quick to lay out.

const MOST = { list: 60, instances: 12, frames: 3 };
const QUIET: StageStatus[] = ['passed', 'skipped', 'pending'];

/** Stages that need attention are kept. Of a list, so are their neighbours. */
function chooseShown<S extends { status: StageStatus }>(
  members: S[],
  kind: keyof typeof MOST,
): { shown: S[]; hidden: S[] } {
  if (members.length <= MOST[kind]) return { shown: members, hidden: [] };
  const room = MOST[kind] - 1;
  const notable = members.filter(({ status }) => !QUIET.includes(status));
  const focus = notable[0] ? members.indexOf(notable[0]) : 0;
  const start = Math.max(0, Math.min(focus - Math.floor(room / 2), members.length - room));
  const failed = notable.filter(({ status }) => status === 'failed');
  const kept = new Set<S>();
  for (const member of [...failed, ...notable, ...members.slice(kind === 'list' ? start : 0)]) {
    if (kept.size < room) kept.add(member);
  }
  return {
    shown: members.filter((each) => kept.has(each)),
    hidden: members.filter((each) => !kept.has(each)),
  };
}

/** The needs among these stages, as pairs of indexes, less those that other needs imply. */
function directNeeds(stages: { id: string; needs: string[] }[]): [from: number, to: number][] {
  const indexes = new Map(stages.map(({ id }, index) => [id, index]));
  const needs = stages.map((stage) => stage.needs.flatMap((id) => indexes.get(id) ?? []));
  return needs.flatMap((own, to) => {
    const implied = new Set(own.flatMap((need) => needs[need] ?? []));
    // A set's iterator also visits what is added on the way.
    for (const need of implied) for (const further of needs[need] ?? []) implied.add(further);
    return own.filter((need) => !implied.has(need)).map((from): [number, number] => [from, to]);
  });
}
