// What each box of the graph says.
import type { GraphStage, GraphView, Sign, StageStatus } from '../../../server/protocol';

export type Layout = GraphView['layout'];

export interface Box extends Pick<Layout['nodes'][number], 'kind' | 'x' | 'y' | 'width' | 'height'> {
  key: string;
  parent: string | null;
  /** The stage whose source it leads to. */
  stage: string;
  status: Sign | 'more';
  lines: Pick<GraphStage, 'title' | 'detail' | 'gate'>;
  /** The whole box as a sentence, for a screen reader and a tooltip. */
  label: string;
}

export function boxesOf({ nodes }: Layout): Box[] {
  return nodes.map((node) => {
    const { kind, x, y, width, height } = node;
    return { kind, x, y, width, height, ...(node.kind === 'more' ? ofMany(node.stages) : ofOne(node.stage)) };
  });
}

type BoxText = Omit<Box, 'kind' | 'x' | 'y' | 'width' | 'height'>;

function ofOne({ id, parent, sign, title, detail, gate, needs }: GraphStage): BoxText {
  const name = id.endsWith(title) ? id : `${title} (${id})`;
  const parts = [`${name}: ${detail}`, gate, needs.length > 0 && `After ${needs.join(', ')}`];
  const label = parts.flatMap((part) => (part ? part.replace(/\.$/, '') : [])).join('. ');
  return {
    key: id,
    parent,
    stage: id,
    status: sign,
    lines: { title, detail, gate },
    label,
  };
}

function ofMany(stages: GraphStage[]): BoxText {
  const counts = new Map<StageStatus, number>();
  for (const { status } of stages) counts.set(status, (counts.get(status) ?? 0) + 1);
  const detail = [...counts]
    .sort(([a], [b]) => Number(b === 'failed') - Number(a === 'failed'))
    .map(([status, count]) => `${count} ${status}`)
    .join(', ');
  const { id = '', parent = null } = stages[0] ?? {};
  const title = `${stages.length} more`;
  const lines = { title, detail, gate: null };
  return { key: `+${parent ?? ''}`, parent, stage: id, status: 'more', lines, label: `${title}: ${detail}` };
}

// Where each arrow key leads: down and up along the edges, into and out of frames, and sideways within a row.

export function move(key: string, from: Box, boxes: Box[], edges: Layout['edges']): Box | undefined {
  const byKey = new Map(boxes.map((box) => [box.key, box]));
  const inside = (parent: string | null): Box[] => boxes.filter((box) => box.parent === parent);
  const frameOf = ({ parent }: Box): Box | undefined => (parent === null ? undefined : byKey.get(parent));
  const before = (box: Box): Box[] =>
    edges.flatMap(({ from, to }) => (to === box.key && byKey.get(from)) || []);
  const after = (box: Box): Box[] =>
    edges.flatMap(({ from, to }) => (from === box.key && byKey.get(to)) || []);

  // Instances have no edges between them, so there the keys go by position.
  const onward = (box: Box | undefined): Box | undefined =>
    box &&
    (nearest(box, after(box)) ??
      nearest(
        box,
        inside(box.parent).filter((other) => other.y >= box.y + box.height),
      ) ??
      onward(frameOf(box)));
  const row = inside(from.parent).filter(({ y, height }) => y < from.y + from.height && y + height > from.y);

  switch (key) {
    case 'ArrowDown':
      return inside(from.key)[0] ?? onward(from);
    case 'ArrowUp':
      return (
        nearest(from, before(from)) ??
        nearest(
          from,
          inside(from.parent).filter(({ y, height }) => y + height <= from.y),
        ) ??
        frameOf(from)
      );
    case 'ArrowLeft':
      return nearest(
        from,
        row.filter(({ x }) => x < from.x),
      );
    case 'ArrowRight':
      return nearest(
        from,
        row.filter(({ x }) => x > from.x),
      );
    default:
      return undefined;
  }
}

/** The nearest box. Of two as near, the one that is written first. */
function nearest(from: Box, boxes: Box[]): Box | undefined {
  const distance = ({ x, y, width }: Box): number =>
    Math.round(Math.hypot(x + width / 2 - from.x - from.width / 2, y - from.y));
  return boxes.toSorted((a, b) => distance(a) - distance(b))[0];
}
