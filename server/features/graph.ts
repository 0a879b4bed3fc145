// A plan's stages as boxes and lines, with how each stands in a run.
import stringWidth from 'fast-string-width';
import { hasInstances, kindOf } from '../../compiler/kinds';
import type { Plan, Stage } from '../../compiler/plan';
import { count, fitText } from '../../compiler/reporting/wording';
import { innerStages } from '../../compiler/stage-walk';
import type { LoadedRun } from '../../runtime/reading/detail';
import { layOut, type Size } from '../../runtime/reading/graph';
import { writtenPath } from '../../runtime/summary';
import { outlineOf } from '../outline';
import type { Pipeline } from '../pipeline';
import type { GraphStage, GraphView, Result, Sign } from '../protocol';
import { stageLabel, stageSign, withoutSymbol } from '../runs/labels';
import { isQualified, resultOf } from '../runs/results';
import { runView } from './views';

/** In pixels, as extension/graph/page/style.css draws a box. */
const BOX = { narrowest: 260, widest: 340, padding: 48, column: 7.6, small: 6.8, line: 18, margins: 16 };
/** A reason or a question may be of any length. */
const LONGEST_DETAIL = 240;

/** The path suffix of the box that stands for instances that do not exist yet. */
const ANY = '[…]';

const KINDS: Record<GraphStage['kind'], string> = {
  run: 'Command',
  prompt: 'Agent',
  ask: 'Question',
  gate: 'No work',
  group: 'Group',
  'for-each': 'For each',
  repeat: 'Repeat',
};

export function graphView(
  pipeline: Pipeline,
  plan: Plan,
  run: LoadedRun | undefined,
  isLatest: boolean,
): GraphView {
  const shown = run?.under(isLatest ? pipeline.plan : run.plan);
  const layout = layOut(graphStages(pipeline, plan, shown), { direction: 'down', measure });
  return { name: plan.name, run: run ? runView(pipeline, run) : null, layout };
}

function graphStages(pipeline: Pipeline, plan: Plan, run: LoadedRun | undefined): GraphStage[] {
  const written = outlineOf(pipeline).stages;
  const summaries = new Map(run?.summary.stages.map((summary) => [summary.id, summary]));
  const requests = new Map(run?.summary.waiting.map((request) => [request.stage, request]));
  const instances = new Map<string | null, string[]>();
  for (const { id, parent } of summaries.values())
    if (id.endsWith(']') && !instances.get(parent)?.push(id)) instances.set(parent, [id]);

  function visit(stage: Stage, id: string, parent: string | null): GraphStage[] {
    const summary = summaries.get(id);
    const isInstance = id.endsWith(']');
    const kind = kindOf(stage);
    const own: GraphStage = {
      id,
      parent,
      kind,
      status: summary?.status ?? 'pending',
      title: isInstance ? id.slice(parent?.length).replace(ANY, 'Each time') : (stage.name ?? stage.id),
      qualified: run !== undefined && isQualified(run, id),
      detail:
        run && summary
          ? fitText(
              withoutSymbol(stageLabel(run, summary, requests.get(id))).replace(/\s+/g, ' '),
              LONGEST_DETAIL,
            )
          : planned(stage, kind),
      sign: run && summary ? stageSign(run, summary) : 'pending',
      gate: gateLabel(stage, run && summary ? summary.criteria.map((each) => resultOf(run, id, each)) : []),
      needs: isInstance ? [] : stage.needs.map((need) => (parent === null ? need : `${parent}/${need}`)),
      location: written.get(writtenPath(id))?.location ?? null,
    };
    const inside = innerStages(stage);
    if (!hasInstances(kind))
      return [own, ...inside.flatMap((inner) => visit(inner, `${id}/${inner.id}`, id))];
    // Until a loop has instances, one box stands for them all.
    const paths = instances.get(id) ?? (summary && summary.status !== 'pending' ? [] : [id + ANY]);
    return [own, ...paths.flatMap((path) => inside.flatMap((instance) => visit(instance, path, id)))];
  }

  return plan.stages.flatMap((stage) => visit(stage, stage.id, null));
}

function planned({ retry, if: condition }: Stage, kind: GraphStage['kind']): string {
  const parts = [
    KINDS[kind],
    condition && 'conditional',
    retry.attempts > 1 && `up to ${retry.attempts} attempts`,
  ];
  return parts.filter(Boolean).join(' · ');
}

const TALLIES: [words: string, signs: Sign[]][] = [
  ['failed', ['failed', 'error']],
  ['changed since', ['changed']],
  ['advisory not met', ['advisory']],
];

function gateLabel({ gate }: Stage, results: Result[]): string | null {
  if (gate.length === 0) return null;
  const having = (signs: Sign[]): number => results.filter(({ sign }) => signs.includes(sign)).length;
  if (having(['pending']) === results.length) return `Gate: ${count(gate.length, 'criterion', 'criteria')}`;
  const others = TALLIES.flatMap(([words, signs]) =>
    having(signs) > 0 ? `, ${having(signs)} ${words}` : [],
  );
  return `Gate: ${having(['passed', 'qualified', 'stale'])} of ${results.length} passed${others.join('')}`;
}

/** A box's size. Its width ignores all that a run changes, so that boxes stay in their columns. */
function measure(stage: GraphStage | null): Size {
  const wanted = BOX.padding + stringWidth(stage?.title ?? '') * BOX.column;
  const width = Math.ceil(Math.min(BOX.widest, Math.max(BOX.narrowest, wanted)));
  const columns = Math.floor((width - BOX.padding) / BOX.small);
  const lines = stage ? wrappedLines(stage.detail, columns) + wrappedLines(stage.gate ?? '', columns) : 2;
  return { width, height: BOX.margins + BOX.line * (1 + lines) };
}

/** How many lines a text takes, when it breaks between words and inside one that is too long. */
function wrappedLines(text: string, columns: number): number {
  let [lines, used] = [0, columns];
  for (const word of text.split(' ').filter(Boolean)) {
    const width = stringWidth(word);
    if (used + 1 + width <= columns) used += 1 + width;
    else [lines, used] = [lines + Math.ceil(width / columns), width % columns || columns];
  }
  return lines;
}
