// The stages as an SVG drawing.
import stringWidth from 'fast-string-width';
import { groupBy } from '../../../compiler/group-by';
import { hasInstances } from '../../../compiler/kinds';
import { count } from '../../../compiler/reporting/wording';
import {
  type GraphEdge,
  type GraphNode,
  layOut,
  type Point,
  type Size,
} from '../../../runtime/reading/graph';
import type { ReportedStage } from '../../../runtime/reading/report/shape';
import { type Markup, markup } from '../markup';
import { oneLine } from '../wording';
import { MARKS } from './sections';

/** A graph wider than this many pixels is laid out top to bottom instead. */
const WIDEST = 1300;
/** Labels are in a monospace font, so that their width is known without a browser. */
const COLUMN = 7.9;
const SMALL_COLUMN = 6.7;
const INSET = 30;
const TIP = 6;

function title({ id, parent, name }: ReportedStage): string {
  const own = id.slice(parent?.length ?? 0);
  return oneLine(own.startsWith('[') ? own : (name ?? own.replace(/^\//, '')), 36);
}

function subtitle({ kind, status, attempts }: ReportedStage): string {
  const what = hasInstances(kind) ? `${kind} · ` : '';
  return `${what}${status}${attempts > 1 ? ` · ${attempts} attempts` : ''}`;
}

function measure(stage: ReportedStage | null): Size {
  if (!stage) return { width: 124, height: 46 };
  const text = Math.max(stringWidth(title(stage)) * COLUMN, subtitle(stage).length * SMALL_COLUMN);
  return { width: Math.max(stage.id.endsWith(']') ? 124 : 96, Math.ceil(INSET + text + 12)), height: 46 };
}

/** `qualified` are the stages whose pass is not a plain one. */
export function graph(stages: ReportedStage[], qualified: Set<string>): Markup {
  const across = layOut(stages, { direction: 'across', measure });
  const down = across.width > WIDEST ? layOut(stages, { direction: 'down', measure }) : across;
  const chosen = down.width < across.width ? down : across;
  const [width, height] = [chosen.width + 4, chosen.height + 4];
  return markup`<div class="graph" tabindex="0" role="group" aria-label="The graph of stages">
<svg width="${width}" height="${height}" viewBox="-2 -2 ${width} ${height}" class="${width <= WIDEST && 'fits'}">
<defs><marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L8 4L0 8z"/></marker></defs>
${chosen.nodes.map((node) => box(node, qualified))}${chosen.edges.map((edge) => line(edge, chosen === across))}</svg></div>`;
}

function box(node: GraphNode<ReportedStage>, qualified: Set<string>): Markup {
  const { x, y, width, height } = node;
  const { sign, tone, first, second, whole } =
    node.kind === 'more' ? ofMany(node.stages) : ofOne(node.stage, qualified.has(node.stage.id));
  return markup`<g class="${node.kind} ${tone}" transform="translate(${x} ${y})" role="img"><title>${whole}</title>
<rect width="${width}" height="${height}" rx="8"/><text class="sign" x="16" y="28">${sign}</text>
<text x="${INSET}" y="20">${first}</text><text class="small" x="${INSET}" y="36">${second}</text></g>\n`;
}

type Label = Record<'sign' | 'tone' | 'first' | 'second' | 'whole', string>;

function ofOne(stage: ReportedStage, isQualified: boolean): Label {
  const [sign, tone] = MARKS[isQualified ? 'qualified' : stage.status];
  const after = stage.needs.length > 0 ? `, after ${stage.needs.join(', ')}` : '';
  return {
    sign,
    tone,
    first: title(stage),
    second: subtitle(stage),
    whole: `${stage.id}: ${subtitle(stage)}${after}`,
  };
}

function ofMany(stages: ReportedStage[]): Label {
  const byStatus = groupBy(stages, ({ status }) => status);
  const parts = [...byStatus]
    .sort(([a], [b]) => Number(b === 'failed') - Number(a === 'failed'))
    .map(([status, { length }]) => `${length} ${status}`);
  const whole = `${count(stages.length, 'more stage')}: ${parts.join(', ')}`;
  return {
    sign: '+',
    tone: byStatus.has('failed') ? 'bad' : 'idle',
    first: `${stages.length} more`,
    second: parts[0] ?? '',
    whole,
  };
}

/** An edge, as a curve that passes each point in the graph's direction. */
function line({ points }: GraphEdge, across: boolean): Markup {
  // The edge ends in a straight piece, so that the arrowhead lines up.
  const back = ({ x, y }: Point): Point => (across ? { x: x - TIP, y } : { x, y: y - TIP });
  const path = [...points.slice(0, -1), ...points.slice(-1).flatMap((end) => [back(end), end])];
  const steps = path.map(({ x, y }, index) => {
    const last = path[index - 1];
    if (!last) return markup`M${x} ${y}`;
    const middle = { x: (last.x + x) / 2, y: (last.y + y) / 2 };
    return across
      ? markup`C${middle.x} ${last.y} ${middle.x} ${y} ${x} ${y}`
      : markup`C${last.x} ${middle.y} ${x} ${middle.y} ${x} ${y}`;
  });
  return markup`<path class="edge" marker-end="url(#tip)" d="${steps}"/>\n`;
}
