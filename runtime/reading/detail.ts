// All that an editor shows of a run, kept up to date at the cost of what is new.
import type { Expression, Plan } from '../../compiler/plan';
import { momentsUpTo } from '../core/apply/timeline';
import { differences } from '../core/plan-diff';
import { requirementsOf } from '../core/requirements';
import type { State } from '../core/state';
import type { Difference, RunSummary } from '../summary';
import { type ExpressionSite, type SeenValue, valuesOf, withoutSeals } from './expression-values';
import { RunFollower } from './follower';
import type { CheckpointSummary } from './history';
import { AttemptTracer } from './report/attempts';
import type { ReportedAttempt } from './report/shape';
import { iso } from './summarize';

export interface RunDetail {
  /** Oldest first, with those that a rewind has undone. */
  attempts: ReportedAttempt[];
  checkpoints: Pick<CheckpointSummary, 'id' | 'kind' | 'stage' | 'name' | 'time' | 'undone'>[];
}

/** A run as it stood when it was last read. */
export class LoadedRun {
  /** It differs between two readings exactly when the run has moved. */
  readonly stamp: string;

  constructor(
    readonly summary: RunSummary,
    private readonly state: State,
    private readonly tracer: AttemptTracer,
  ) {
    this.stamp = `${state.started} ${state.length} ${summary.status}`;
  }

  get plan(): Plan {
    return this.state.plan;
  }

  get hasFiles(): boolean {
    return this.state.coverage !== null;
  }

  /** The requirements files that it has pinned, relative to its workspace. */
  get requirementsFiles(): string[] {
    return requirementsOf(this.state).map(({ file }) => file);
  }

  /** Whether a stage's latest attempt, or else the whole run, is known to have changed a file. */
  changedFiles(stage?: string): boolean {
    const { progress, checkpoints } = this.state;
    if (stage === undefined) return progress.workspace.tree !== (checkpoints[0]?.tree ?? null);
    const { attempt, base } = progress.byPath.get(stage) ?? {};
    if (!attempt || !base) return false;
    return base !== (attempt.work || attempt.ending ? attempt.treeAfterChecks : attempt.resumeTree);
  }

  differencesFrom(plan: Plan): Difference[] {
    const known = compared.get(this.plan);
    if (known?.plan === plan) return known.found;
    const found = differences(this.plan, plan);
    compared.set(this.plan, { plan, found });
    return found;
  }

  valuesOf(expression: Expression, at: ExpressionSite, most: number): { seen: SeenValue[]; more: number } {
    return valuesOf(this.state, expression, at, most);
  }

  withoutSeals(text: string): string {
    return withoutSeals(text, this.state);
  }

  detail(): RunDetail {
    const { state } = this;
    const standing = new Set(momentsUpTo(state.tip).map(({ position }) => position));
    return {
      attempts: this.tracer.finish(state, this.summary.stages).map(({ attempt }) => attempt),
      checkpoints: state.checkpoints.map(({ id, kind, stage, name, time, at }) => {
        return { id, kind, stage, name, time: iso(time), undone: !standing.has(at) };
      }),
    };
  }
}

const compared = new WeakMap<Plan, { plan: Plan; found: Difference[] }>();

/** Gives a function that reads the run as it is now. */
export function follow(dir: string): () => LoadedRun {
  let tracer = new AttemptTracer();
  const follower = new RunFollower(dir, () => {
    tracer = new AttemptTracer();
    return tracer.hear;
  });
  return () => {
    const { state, run } = follower.readWhole();
    return new LoadedRun(run, state, tracer);
  };
}
