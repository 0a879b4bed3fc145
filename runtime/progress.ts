// What the owner tells whoever is watching a run, as it happens.
import type { HookName } from '../compiler/plan';
import type { Change, CriterionSummary, Request, RunSummary, StageSummary, Usage } from './summary';

export type RunEvent =
  | { type: 'run-started'; run: RunSummary; resumed: boolean }
  /** Also sent when a resume takes up an attempt that had started. */
  | { type: 'attempt-started'; stage: StageSummary }
  /** How many instances a `for-each` has, or how many rounds a `repeat` has had so far. */
  | { type: 'instances-listed'; stage: string; count: number }
  /** A stage's own requirements have been read, so its refs now have their criteria. */
  | { type: 'requirements-read'; stage: StageSummary; file: string }
  | { type: 'check-started'; stage: string; criterion: CriterionSummary }
  /** Output of the work, or of a criterion's check. It may end in the middle of a line. */
  | { type: 'output'; stage: string; criterion: string | null; text: string }
  /** The work saved a checkpoint: a step's name, a state's position, or null. */
  | { type: 'checkpoint'; stage: string; id: string; name: string | null }
  /** The work reported what it spent. `total` is the run's. */
  | { type: 'usage'; stage: string; usage: Usage; total: Usage }
  | { type: 'hook-started'; hook: Hook }
  | { type: 'hook-output'; hook: Hook; text: string }
  | { type: 'verdict'; stage: string; criterion: CriterionSummary }
  /** A criterion of a stage that has passed is checked again: `before` a stage's effect, or at the run's end. */
  | {
      type: 'recheck-started';
      stage: string;
      criterion: CriterionSummary;
      before: string | null;
      clean: boolean;
    }
  | { type: 'rechecked'; stage: string; criterion: CriterionSummary }
  /** `retryInMs` is null when no attempt follows. */
  | { type: 'attempt-failed'; stage: StageSummary; retryInMs: number | null }
  /** The stage waits for an agent's limit to pass, as its `limit` says. */
  | { type: 'limit-awaited'; stage: StageSummary }
  /** The stage has begun to wait for a worker, or has been given one, as its `worker` says. */
  | { type: 'worker-changed'; stage: StageSummary }
  /** A person is needed. Other stages may go on meanwhile. */
  | { type: 'request-opened'; request: Request }
  | { type: 'stage-finished'; stage: StageSummary }
  /** `changes` is what the restore did. `rescue` is the checkpoint that holds what it replaced. */
  | {
      type: 'restored';
      run: string;
      stage: string | null;
      cause: RestoreCause;
      changes: Change[];
      rescue: string;
    }
  | { type: 'notice'; level: 'info' | 'warning'; message: string };

/** A command that belongs to the run and to no stage: one of `hooks`, or `isolation.setup`. */
export type Hook = HookName | 'setup';

export type RestoreCause =
  | 'resume'
  | 'protect'
  | 'retry'
  | 'continue'
  | 'judge'
  | 'swap'
  | 'guard'
  | 'recheck'
  | 'merge'
  | 'tick'
  | 'rewind'
  | 'load';

export type Observer = (event: RunEvent) => void;
