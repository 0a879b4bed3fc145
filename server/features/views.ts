// Pipelines and runs, as the extension's trees, status bar and prompts need them.
import { basename } from 'node:path';
import { parseField } from '../../compiler/values/fields';
import { foldedCautions, passedWith } from '../../runtime/reading/cautions';
import type { LoadedRun } from '../../runtime/reading/detail';
import { usageText } from '../../runtime/reading/units';
import { cautionText, writtenPath } from '../../runtime/summary';
import { outlineOf } from '../outline';
import type { Pipeline } from '../pipeline';
import type {
  CheckpointView,
  Field,
  PipelineInfo,
  PipelineView,
  RunChoices,
  RunDetail,
  RunView,
  StageSummary,
  StageView,
  WholeRun,
} from '../protocol';
import { actionsOf, commandsAt, commandsOn, targetOf } from '../runs/actions';
import {
  runLabel,
  runSign,
  spentLabel,
  stageLabel,
  stageSign,
  verdictLabel,
  withoutSymbol,
} from '../runs/labels';
import { cautionsAt, isQualified, representativeStage, resultOf, resultsOf, stagesAt } from '../runs/results';

export function pipelineView(pipeline: Pipeline, runs: LoadedRun[], latest?: LoadedRun): PipelineView {
  const { uri, plan, file } = pipeline;
  const name = plan?.name ?? runs[0]?.summary.name ?? basename(file);
  const here = latest?.summary.dir ?? null;
  return { uri, name, valid: plan !== null, runs: runs.map((run) => runView(pipeline, run)), here };
}

export function runView({ plan }: Pipeline, run: LoadedRun): RunView {
  const { summary } = run;
  const { reason, updated, waiting } = summary;
  const outdated = plan !== null && run.differencesFrom(plan).length > 0;
  return {
    ...targetOf(summary),
    label: withoutSymbol(runLabel(summary)),
    sign: runSign(summary),
    spent: spentLabel(summary),
    reason,
    updated,
    waiting,
    cautions: foldedCautions(summary.cautions).map(cautionText),
    qualified: passedWith(summary) !== '',
    restored: run.lastRestored,
    outdated,
    actions: actionsOf(run),
  };
}

/** The latest run is shown beside the text, as its lenses are. An older one has its own plan. */
export function wholeRun(pipeline: Pipeline, stored: LoadedRun, isLatest: boolean): WholeRun {
  const run = stored.under(isLatest ? pipeline.plan : stored.plan);
  const written = outlineOf(pipeline).stages;
  const stages = run.summary.stages.map((stage) => ({
    ...stage,
    ...stageChoice(run, stage),
    sign: stageSign(run, stage),
    spent: usageText(stage.usage),
    criteria: stage.criteria.map((criterion) => {
      const result = resultOf(run, stage.id, criterion);
      return { ...result, label: withoutSymbol(verdictLabel([result], { short: true }) ?? '○ Pending') };
    }),
    cautions: cautionsAt(run, stage.id),
    qualified: isQualified(run, stage.id),
    location: written.get(writtenPath(stage.id))?.location ?? null,
  }));
  const { attempts, checkpoints } = run.detail();
  return { ...runView(pipeline, stored), stages, attempts, checkpoints: checkpointViews(run, checkpoints) };
}

export function runChoices(run: LoadedRun): RunChoices {
  const { stages, inputs } = run.summary;
  const passedOver = new Set(run.passedOver);
  return {
    stages: stages.map((stage) => ({
      ...stageChoice(run, stage),
      passedOver: passedOver.has(stage.id),
      readsNotes: run.readsNotes(stage.id),
    })),
    checkpoints: checkpointViews(run, run.detail().checkpoints),
    hasFiles: run.hasFiles,
    inputs: Object.fromEntries(
      Object.entries(run.plan.inputs).map(([name, field]) => [name, { ...field, default: inputs[name] }]),
    ),
  };
}

function stageChoice(
  run: LoadedRun,
  stage: StageSummary,
): Pick<WholeRun['stages'][number], 'id' | 'label' | 'commands'> {
  const request = run.summary.waiting.find((each) => each.stage === stage.id);
  return {
    id: stage.id,
    label: withoutSymbol(stageLabel(run, stage, request)),
    commands: commandsOn(run, stage),
  };
}

function checkpointViews(run: LoadedRun, checkpoints: RunDetail['checkpoints']): CheckpointView[] {
  return checkpoints.map((checkpoint) => {
    const { kind, stage, name } = checkpoint;
    const label = {
      start: 'The start',
      stage: `After ${stage}`,
      step: `After ${name === null ? 'a saved state' : `step ${name}`} of ${stage}`,
      attempt: `Before attempt ${name} of ${stage}`,
      rescue: run.hasFiles ? `Rescued from a ${name === 'rewind' ? 'rewind' : 'restore'}` : 'Before a rewind',
    }[kind];
    return { ...checkpoint, label, commands: commandsAt(run, checkpoint) };
  });
}

export function stageViews(pipeline: Pipeline, latest: LoadedRun | undefined): StageView[] {
  const run = latest?.under(pipeline.plan);
  return [...outlineOf(pipeline).stages.values()].map((stage) => {
    const results = resultsOf(run, stage);
    const shown = run && representativeStage(run, stage.path);
    return {
      stage: stage.path,
      parent: stage.parent,
      location: stage.location,
      statuses: stagesAt(run, stage.path).map(({ id, status, attempts }) => ({ id, status, attempts })),
      label: run && shown ? stageChoice(run, shown).label : null,
      criteria: stage.criteria.map(({ label, source, evidence, location }, index) => ({
        label,
        source,
        evidence,
        location,
        results: results[index] ?? [],
      })),
    };
  });
}

export function pipelineInfo({ plan, diagnostics }: Pipeline): PipelineInfo {
  if (plan) return { valid: true, name: plan.name, inputs: plan.inputs };
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const [first = ''] = errors.map(({ line, message }) => `Line ${line}: ${message}`);
  return { valid: false, errors: errors.length, first };
}

export function checkField(field: Field, text: string): string | null {
  const parsed = parseField(field, text);
  return parsed.ok ? null : parsed.message;
}
