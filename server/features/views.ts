// Pipelines and runs, as the editor's trees and status bar show them.
import { basename } from 'node:path';
import type { Reading } from '../../runtime/reading/detail';
import { writtenPath } from '../../runtime/summary';
import { outlineOf } from '../outline';
import type { Pipeline } from '../pipeline';
import type { PipelineView, RunView, StageView, WholeRun } from '../protocol';
import { actionsOf, actionsOn, targetOf } from '../runs/actions';
import { inWords, runLabel, stageLabel } from '../runs/labels';
import { resultsOf, stagesAt } from '../runs/results';

export function pipelineView(pipeline: Pipeline, runs: Reading[]): PipelineView {
  const { uri, plan, file } = pipeline;
  const name = plan?.name ?? runs[0]?.summary.name ?? basename(file);
  return { uri, name, valid: plan !== null, runs: runs.map((run) => runView(pipeline, run)) };
}

export function runView({ plan }: Pipeline, run: Reading): RunView {
  const { summary } = run;
  const { reason, updated, waiting } = summary;
  const outdated = plan !== null && run.differencesFrom(plan).length > 0;
  return {
    ...targetOf(summary),
    label: inWords(runLabel(summary)),
    reason,
    updated,
    waiting,
    outdated,
    actions: actionsOf(run),
  };
}

export function wholeRun(pipeline: Pipeline, run: Reading): WholeRun {
  const written = outlineOf(pipeline).stages;
  const stages = run.summary.stages.map((stage) => ({
    ...stage,
    label: inWords(
      stageLabel(
        stage,
        run.summary.waiting.find((request) => request.stage === stage.id),
      ),
    ),
    location: written.get(writtenPath(stage.id))?.location ?? null,
    commands: actionsOn(run, stage).map(({ command }) => command),
  }));
  return { ...runView(pipeline, run), ...run.detail(), stages };
}

export function stageViews(pipeline: Pipeline, run: Reading | undefined): StageView[] {
  return [...outlineOf(pipeline).stages.values()].map((stage) => {
    const results = resultsOf(run, stage);
    return {
      stage: stage.path,
      parent: stage.parent,
      location: stage.location,
      statuses: stagesAt(run, stage.path).map(({ id, status, attempts }) => ({ id, status, attempts })),
      criteria: stage.criteria.map(({ label, evidence, location }, index) => ({
        label,
        evidence,
        location,
        results: results[index] ?? [],
      })),
    };
  });
}
