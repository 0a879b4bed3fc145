import type { Expression, Plan } from '../../compiler/plan';
import { momentsUpTo } from '../core/apply/timeline';
import { hasWorkingAgent, isMidEffect, works } from '../core/decide/notes';
import { passedOver } from '../core/decide/redo';
import { differences } from '../core/plan-diff';
import { requirementsOf } from '../core/requirements';
import type { State } from '../core/state';
import { forEditor } from '../errors/editor-wording';
import type { Difference, RunSummary } from '../summary';
import { type ExpressionSite, type SeenValue, valuesOf, withoutSeals } from './expression-values';
import type { CheckpointSummary } from './history';
import { type Place, placeOf } from './place';
import { AttemptTracer } from './report/attempts';
import type { ReportedAttempt } from './report/shape';
import { RunFollower } from './runs';
import { iso } from './summarize';
import { type ShownRun, underPlan } from './under-plan';

export interface RunDetail {
  /** Oldest first, with those that a rewind has undone. */
  attempts: ReportedAttempt[];
  checkpoints: Pick<CheckpointSummary, 'id' | 'kind' | 'stage' | 'name' | 'time' | 'undone'>[];
}

/** A run as it stood when it was last read. */
export class LoadedRun {
  /** It differs between two readings exactly when the run has moved. */
  readonly stamp: string;
  private shown: { plan: Plan; run: LoadedRun } | undefined;

  constructor(
    readonly summary: ShownRun & { place?: Place },
    private readonly state: State,
    private readonly tracer: AttemptTracer,
  ) {
    this.stamp = `${state.started} ${state.length} ${summary.status} ${JSON.stringify([summary.pipeline, summary.place])}`;
  }

  get plan(): Plan {
    return this.state.plan;
  }

  get hasFiles(): boolean {
    return this.state.coverage !== null;
  }

  get lastRestored(): number | null {
    return this.state.checkpoints.findLast(({ kind }) => kind === 'rescue')?.time ?? null;
  }

  /** The requirements files that it has pinned, relative to its workspace. */
  get requirementsFiles(): string[] {
    return requirementsOf(this.state).map(({ file }) => file);
  }

  /** When it was last started, resumed or rewound, and whether that was a rewind or a fork. */
  lastTakenUp(): { takenUp: number; rewound: boolean } {
    const { moments, ownedSince } = this.state;
    const rewind =
      [...moments.values()].findLast(({ event }) => event.type === 'run-rewound')?.event.time ?? 0;
    return { takenUp: Math.max(rewind, ownedSince), rewound: rewind > ownedSince };
  }

  /** When it last moved a stage. A cancel or a message to a run at rest does not count. */
  get lastWorked(): number {
    return Math.max(this.state.tip.event.time, this.state.ownedSince);
  }

  /** The stages that failed, and that the run went on past. */
  get passedOver(): string[] {
    return passedOver(this.state).map(({ path }) => path);
  }

  /** Whether the stage has an agent at work that may be stopped for a message. */
  takesMessage(stage: string): boolean {
    const node = this.state.progress.byPath.get(stage);
    return node !== undefined && hasWorkingAgent(node) && !isMidEffect(node);
  }

  readsNotes(stage: string): boolean {
    const node = this.state.progress.byPath.get(stage);
    return node !== undefined && works(node.stage);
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

  /** The run with the criteria of that plan. Null is a file with errors, for which the last plan given stands. */
  under(written: Plan | null): LoadedRun {
    const { state, summary, tracer } = this;
    const plan = written ?? lastWritten.get(state) ?? this.plan;
    if (plan !== this.plan) lastWritten.set(state, plan);
    if (this.shown?.plan !== plan)
      this.shown = { plan, run: new LoadedRun(underPlan(state, summary, plan), state, tracer) };
    return this.shown.run;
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
      attempts: this.tracer.finish(state, this.summary.stages).map(({ attempt }) => withReason(attempt)),
      checkpoints: state.checkpoints.map(({ id, kind, stage, name, time, at }) => {
        return { id, kind, stage, name, time: iso(time), undone: !standing.has(at) };
      }),
    };
  }
}

const lastWritten = new WeakMap<State, Plan>();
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
    return new LoadedRun({ ...reworded(run), place: placeOf(state, run) }, state, tracer);
  };
}

function withReason<Subject extends { reason: string | null }>(subject: Subject): Subject {
  return subject.reason ? { ...subject, reason: forEditor(subject.reason) } : subject;
}

/** Pawl's reasons advise what to type, and an editor has buttons instead. */
function reworded(run: RunSummary): RunSummary {
  const stages = run.stages.map((stage) => ({
    ...withReason(stage),
    criteria: stage.criteria.map((each) =>
      each.verdict === 'error' && each.message ? { ...each, message: forEditor(each.message) } : each,
    ),
  }));
  return { ...withReason(run), stages };
}
