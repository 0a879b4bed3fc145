// What keeps a pass from showing as plain green: cautions, failed stages that the run went on past, and changed ones.
import { groupBy } from '../../compiler/group-by';
import { count, listSome } from '../../compiler/reporting/wording';
import { type Caution, cautionKey, type RunSummary, type StageSummary, writtenPath } from '../summary';

const NAMED_INSTANCES = 3;

/** What a summary and a report have in common. */
interface Outcome extends Pick<RunSummary, 'status' | 'cautions'> {
  stages: Pick<StageSummary, 'id' | 'parent' | 'status' | 'changedSince'>[];
}

/** A group that failed because a stage in it did is left out. */
export function failedStages({ stages }: Outcome): string[] {
  const failed = stages.filter(({ status }) => status === 'failed');
  const around = new Set(failed.map(({ parent }) => parent));
  return failed.filter(({ id }) => !around.has(id)).map(({ id }) => id);
}

/** The stages that have changed since they passed. Instances count once, and a group not beside a stage in it. */
export function changedStages({ stages }: Outcome): string[] {
  const changed = stages.filter(({ changedSince }) => changedSince);
  const around = new Set(changed.map(({ parent }) => parent));
  return [...new Set(changed.filter(({ id }) => !around.has(id)).map(({ id }) => writtenPath(id)))];
}

/** A caution that instances or rounds of a stage share is given once, with a list of them as its `stage`. */
export function foldedCautions(cautions: Caution[]): Caution[] {
  return [...groupBy(cautions, cautionKey).values()].map((alike) => ({
    ...(alike[0] as Caution),
    stage: listSome([...new Set(alike.map(({ stage }) => stage))], NAMED_INSTANCES),
  }));
}

/** Those that few enough instances share for each to be worth a look. */
export function rareCautions(cautions: Caution[]): Caution[] {
  return [...groupBy(cautions, cautionKey).values()].filter(({ length }) => length <= NAMED_INSTANCES).flat();
}

/** Such as "2 cautions". */
export function cautionCount(cautions: Caution[]): string {
  return count(new Set(cautions.map(cautionKey)).size, 'caution');
}

/** Such as " with 1 failed stage and 2 cautions". Empty for a plain pass, and for a run that has not passed. */
export function passedWith(run: Outcome): string {
  if (run.status !== 'passed') return '';
  const failed = failedStages(run).length;
  const changed = changedStages(run).length;
  const parts = [
    failed > 0 && count(failed, 'failed stage'),
    changed > 0 && `${count(changed, 'stage')} changed since`,
    run.cautions.length > 0 && cautionCount(run.cautions),
  ].filter(Boolean);
  return parts.length > 0 ? ` with ${parts.join(' and ')}` : '';
}

/** The passed stages that have a caution or have changed since, or that hold such a stage or a failed one. */
export function qualifiedStages(run: Outcome): Set<string> {
  const byId = new Map(run.stages.map((stage) => [stage.id, stage]));
  const found = new Set<string>();
  const changed = run.stages.filter(({ changedSince }) => changedSince).map(({ id }) => id);
  for (const id of [...run.cautions.map(({ stage }) => stage), ...failedStages(run), ...changed]) {
    for (let stage = byId.get(id); stage; stage = byId.get(stage.parent ?? ''))
      if (stage.status === 'passed') found.add(stage.id);
  }
  return found;
}

/** Gives the cautions on a criterion's pass: its own, and those about its whole stage. */
export function cautionsByCriterion(cautions: Caution[]): (stage: string, criterion: string) => Caution[] {
  const byStage = groupBy(cautions, ({ stage }) => stage);
  return (stage, id) => byStage.get(stage)?.filter(({ criterion }) => (criterion ?? id) === id) ?? [];
}
