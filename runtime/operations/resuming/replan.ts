// A run keeps its plan, unless a person accepts the one that the pipeline now compiles to.

import type { Plan, Stage } from '../../../compiler/plan';
import { innerStages } from '../../../compiler/stage-walk';
import { resolveFields } from '../../../compiler/values/fields';
import { differences, same, sameGate, sameWork } from '../../core/plan-diff';
import type { StageList, StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import type { Recorder } from '../../owner/recorder';
import { pipelinePath } from '../../reading/runs';
import { portable, resolveLocation } from '../../store/run-location';
import { checkCheckpointNeeds } from '../starting/preflight';

export interface Replan {
  /** Handed in, since the runtime does not know the language. */
  compile: (file: string) => { plan: Plan | null; sources: string[] };
  /** What to do if the pipeline has changed. */
  plan?: 'pinned' | 'accept';
}

/** Says whether the plan was changed. */
export function replan(recorder: Recorder, options: Replan): boolean {
  if (options.plan === 'pinned') return false;
  const { state } = recorder;
  const { id: run } = state;
  const { workspace, pipeline } = resolveLocation(state.dir, state.location);
  const { plan, sources } = options.compile(pipeline);
  if (!plan) throw problem('pipeline-broken', { run, file: pipeline });
  const changes = differences(state.plan, plan);
  if (changes.length === 0) return false;
  if (options.plan !== 'accept') throw problem('plan-changed', { run, changes });

  const kept = Object.entries(state.inputs).filter(([name]) => Object.hasOwn(plan.inputs, name));
  const inputs = resolveFields(plan.inputs, { values: Object.fromEntries(kept) }, 'input');
  const causes = [...fixedChanges(state, plan), ...(inputs.ok ? [] : inputs.messages)];
  if (!inputs.ok || causes.length > 0) throw problem('plan-unfit', { run, causes });
  checkCheckpointNeeds(plan, state.coverage);

  const paths = sources.map((source) => portable(workspace, pipelinePath(source)));
  recorder.record({ type: 'plan-changed', plan, inputs: inputs.value, sources: paths });
  for (const { path } of passedUnderOld(state.progress.list, plan.stages)) {
    recorder.notice(
      'warning',
      `Stage ${path} passed before it was changed, and does not run again. To redo it: pawl rewind ${run} --before ${path}`,
    );
  }
  return true;
}

/** The passed stages whose work or gate is no longer the plan's. Of a stage's instances, the first stands for all. */
function passedUnderOld(list: StageList, stages: Stage[]): StageState[] {
  const byId = new Map(stages.map((stage) => [stage.id, stage]));
  const found = [...list.members.values()].flatMap((node) => {
    const stage = byId.get(node.stage.id);
    const inside = node.attempt?.inside;
    if (!stage) return [];
    if (node.status !== 'passed') return inside ? passedUnderOld(inside.list, innerStages(stage)) : [];
    const [before, after] = [withoutRechecks(node.stage), withoutRechecks(stage)];
    return sameWork(before, after) && sameGate(before, after) ? [] : [node];
  });
  return list.parent && list.parent.stage.work?.kind !== 'group' ? found.slice(0, 1) : found;
}

/** A new `recheck` applies to a stage that has passed, so it is no reason to redo one. */
function withoutRechecks(stage: Stage): Stage {
  return { ...stage, gate: stage.gate.map((criterion) => ({ ...criterion, recheck: false })) };
}

/** Changes to what a run fixes when it starts. */
function fixedChanges({ plan: before, coverage }: State, after: Plan): string[] {
  const { files } = after.checkpoint;
  const sameCover = (['link', 'copy'] as const).every((key) =>
    same(before.isolation[key], after.isolation[key]),
  );
  const sameGlobs = (['include', 'exclude'] as const).every((key) =>
    same(before.checkpoint[key], after.checkpoint[key]),
  );
  const sameCommits = (files === 'commit') === (before.checkpoint.files === 'commit');
  const sameFiles = sameCommits && (files === 'auto' || (files === 'none') === !coverage);
  return [
    ...(after.root === before.root ? [] : ['A run cannot change its "root".']),
    ...(sameCover ? [] : ['A run cannot change its "isolation.link" or "isolation.copy".']),
    ...(sameGlobs ? [] : ['A run cannot change its "checkpoint.include" or "checkpoint.exclude".']),
    ...(sameFiles ? [] : ['A run cannot change its "checkpoint.files".']),
  ];
}
