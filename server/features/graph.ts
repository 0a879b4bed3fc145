// A plan's stages as boxes and lines, with how each stands in a run.
import stringWidth from 'fast-string-width';
import { hasInstances, kindOf } from '../../compiler/kinds';
import type { Plan, Stage } from '../../compiler/plan';
import { count } from '../../compiler/reporting/wording';
import { innerStages } from '../../compiler/stage-walk';
import type { LoadedRun } from '../../runtime/reading/detail';
import { layOut, type Size } from '../../runtime/reading/graph';
import { type StageSummary, writtenPath } from '../../runtime/summary';
import { outlineOf } from '../outline';
import type { Pipeline } from '../pipeline';
import type { GraphStage, GraphView } from '../protocol';
import { isQualified, stageLabel, withoutSymbol } from '../runs/results';
import { runView } from './views';

/** In pixels, as extension/graph/page/style.css draws a box. */
const BOX = { narrowest: 220, widest: 340, padding: 48, column: 7.6, line: 18, margins: 16 };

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

export function graphView(pipeline: Pipeline, plan: Plan, run: LoadedRun | undefined): GraphView {
  const layout = layOut(graphStages(pipeline, plan, run), { direction: 'down', measure });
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
        run && summary ? withoutSymbol(stageLabel(run, summary, requests.get(id))) : planned(stage, kind),
      gate: gateLabel(stage, summary),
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

function gateLabel({ gate }: Stage, summary: StageSummary | undefined): string | null {
  if (gate.length === 0) return null;
  const verdicts = summary?.criteria.map(({ verdict }) => verdict) ?? [];
  if (verdicts.every((verdict) => verdict === 'pending'))
    return `Gate: ${count(gate.length, 'criterion', 'criteria')}`;
  const passed = verdicts.filter((verdict) => verdict === 'passed').length;
  const failed = verdicts.filter((verdict) => verdict === 'failed' || verdict === 'error').length;
  return `Gate: ${passed} of ${verdicts.length} passed${failed > 0 ? `, ${failed} failed` : ''}`;
}

/** A box's size. It ignores all that a run changes, so that boxes stay where they are. */
function measure(stage: GraphStage | null): Size {
  const wanted = BOX.padding + stringWidth(stage?.title ?? '') * BOX.column;
  return {
    width: Math.ceil(Math.min(BOX.widest, Math.max(BOX.narrowest, wanted))),
    height: BOX.margins + BOX.line * (stage?.gate ? 3 : 2),
  };
}
