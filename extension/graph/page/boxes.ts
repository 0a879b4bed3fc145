// What each box of the graph says.
import type { GraphStage, GraphView, StageStatus } from '../../../server/protocol';

export type Layout = GraphView['layout'];

export interface Box extends Pick<Layout['nodes'][number], 'kind' | 'x' | 'y' | 'width' | 'height'> {
  key: string;
  parent: string | null;
  /** The stage whose source it leads to. */
  stage: string;
  status: StageStatus | 'more';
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

function ofOne({ id, parent, status, title, detail, gate, needs }: GraphStage): BoxText {
  const name = id.endsWith(title) ? id : `${title} (${id})`;
  const parts = [`${name}: ${detail}`, gate, needs.length > 0 && `After ${needs.join(', ')}`];
  const label = parts.flatMap((part) => (part ? part.replace(/\.$/, '') : [])).join('. ');
  return { key: id, parent, stage: id, status, lines: { title, detail, gate }, label };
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
