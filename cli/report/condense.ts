// Groups, sorts and filters a report's checks, so that a large run stays readable.
import { groupBy } from '../../compiler/group-by';
import { cautionsByCriterion } from '../../runtime/reading/cautions';
import {
  type Check,
  type Report,
  type ReportedStage,
  type Requirement,
  STANDINGS,
  type Standing,
} from '../../runtime/reading/report/shape';
import { type Caution, writtenPath } from '../../runtime/summary';

/** Instances with the same result are listed one by one up to this many. */
const FEW = 3;

export interface Failure {
  stage: ReportedStage;
  /** Null where the stage failed with no criterion to blame. */
  check: Check | null;
}

export type CautionsOn = (check: Check) => Caution[];

export function cautionsOn({ cautions }: Report): CautionsOn {
  const find = cautionsByCriterion(cautions);
  return ({ stage, id, verdict }) => (verdict === 'passed' ? find(stage, id) : []);
}

/** A standing as it is shown, where a pass with a caution is not a plain pass. */
export type Shown = Standing | 'qualified';

export function shownAs(standing: Standing, checks: Check[], cautions: CautionsOn): Shown {
  return standing === 'passed' && checks.some((check) => cautions(check).length > 0) ? 'qualified' : standing;
}

/** Merges a criterion's checks that had the same result in many instances. `others` counts those merged. */
export function condense(checks: Check[], cautions: CautionsOn): { check: Check; others: number }[] {
  const alike = groupBy(checks, (check) => {
    const { stage, id, standing, by, via, absence } = check;
    return JSON.stringify([
      writtenPath(stage),
      id,
      standing,
      by,
      via,
      absence,
      cautions(check).map(({ kind }) => kind),
    ]);
  });
  return [...alike.values()]
    .flatMap((group) =>
      group.length > FEW
        ? group.slice(0, 1).map((check) => ({ check, others: group.length - 1 }))
        : group.map((check) => ({ check, others: 0 })),
    )
    .sort((a, b) => bySeverity(a.check, b.check) || cautions(b.check).length - cautions(a.check).length);
}

export function bySeverity(a: Pick<Check, 'standing'>, b: Pick<Check, 'standing'>): number {
  return STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing);
}

export function blocks({ standing }: Check): boolean {
  return standing === 'failed' || standing === 'error';
}

/** The root failures: a group that failed only because a stage in it did is left out. Advisory ones come last. */
export function failuresOf({ stages }: Report): Failure[] {
  const explained = new Set(stages.filter(({ status }) => status === 'failed').map(({ parent }) => parent));
  const causes = stages.flatMap((stage): Failure[] => {
    const failed = stage.criteria.filter(blocks).map((check) => ({ stage, check }));
    if (failed.length > 0 || stage.status !== 'failed' || explained.has(stage.id)) return failed;
    return [{ stage, check: null }];
  });
  const advice = stages.flatMap((stage) =>
    stage.criteria
      .filter(({ standing }) => standing === 'advisory-failed')
      .map((check) => ({ stage, check })),
  );
  return [...causes, ...advice];
}

/** Requirements grouped by their file, which is null for sentences written in a gate. */
export function byFile(requirements: Requirement[]): [string | null, Requirement[]][] {
  return [...groupBy(requirements, ({ ref }) => ref?.file ?? null)];
}

/** The stages that reported a cost or tokens. */
export function spenders({ stages }: Report): ReportedStage[] {
  return stages.filter(({ usage }) => usage.cost !== undefined || usage.tokens !== undefined);
}
