// What `pawl check` is asked, and what it finds.

import type { Diagnostic } from '../../../compiler/diagnostic';
import type { Plan, Values } from '../../../compiler/plan';
import type { Observer } from '../../progress';
import type { Caution, ChangedChecks, CriterionSummary } from '../../summary';
import type { listFolder } from '../../system/list-folder';

export interface CheckOptions {
  /** The pipeline's file, its plan, and every file that the plan was compiled from. */
  file: string;
  plan: Plan;
  sources: string[];
  /** Null for every gate. */
  stage: string | null;
  /** They lie over those of the pipeline's latest run. */
  inputs: Values;
  /** Checks in a fresh worktree, which has no ignored file but those of `isolation.setup` and `copy`. */
  clean?: boolean;
  /** A revision. What has changed since the head's merge base with it is held to `protect` and the guard. */
  base?: string;
  /** The compiler's, for the pipeline as the base has it. */
  compile(
    file: string,
    read: (path: string) => Buffer,
    list: typeof listFolder,
  ): { plan: Plan | null; diagnostics: Diagnostic[]; sources: Map<string, string> };
  observer: Observer;
  signal: AbortSignal;
}

export interface CheckResult {
  /** Something was checked, no required criterion failed, and nothing was refused. */
  ok: boolean;
  /** The run whose inputs and outputs the checks were given. */
  run: string | null;
  /** The commit whose checks were the accepted ones. */
  base: string | null;
  gates: GateCheck[];
  refusals: Refusal[];
  cautions: Caution[];
}

export interface GateCheck {
  stage: string;
  /** Whether it is a gate of the base's pipeline, which is checked too where the pipeline has changed. */
  ofBase: boolean;
  /** One that a judge or a person decides, or that needs what only a run can give, stays `pending`. */
  criteria: CriterionSummary[];
}

/** A change since the base that fails the check, whatever its criteria say. */
export interface Refusal {
  kind: 'protect' | 'checks' | 'pipeline';
  /** Null for one about the whole pipeline. */
  stage: string | null;
  message: string;
  /** Relative to the workspace. */
  paths: string[];
  /** What fails, or no longer runs, without the change to the checks. */
  failures: ChangedChecks['failures'];
}

/** What the gates of one plan come to. */
export interface Findings extends Pick<CheckResult, 'run' | 'gates' | 'refusals' | 'cautions'> {
  /** The requirements files that stages read. */
  sources: string[];
}

export function criteriaOf({ gates }: Pick<CheckResult, 'gates'>): CriterionSummary[] {
  return gates.flatMap(({ criteria }) => criteria);
}
