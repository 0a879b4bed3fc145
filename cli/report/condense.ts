// Groups, sorts and filters a report's checks, so that a large run stays readable.
import { groupBy } from '../../compiler/group-by';
import {
  type Check,
  type Report,
  type ReportedStage,
  type Requirement,
  STANDINGS,
} from '../../runtime/reading/report/shape';
import { writtenPath } from '../../runtime/summary';

/** Instances with the same result are listed one by one up to this many. */
const FEW = 3;

export interface Failure {
  stage: ReportedStage;
  /** Null where the stage failed with no criterion to blame. */
  check: Check | null;
}

/** Merges a criterion's checks that had the same result in many instances. `others` counts those merged. */
export function condense(checks: Check[]): { check: Check; others: number }[] {
  const alike = groupBy(checks, ({ stage, id, standing, by, absence }) =>
    JSON.stringify([writtenPath(stage), id, standing, by, absence]),
  );
  return [...alike.values()]
    .flatMap((group) =>
      group.length > FEW
        ? group.slice(0, 1).map((check) => ({ check, others: group.length - 1 }))
        : group.map((check) => ({ check, others: 0 })),
    )
    .sort((a, b) => bySeverity(a.check, b.check));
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
