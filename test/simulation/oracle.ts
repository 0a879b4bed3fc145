// Holds a run to its promises. It goes by what the fake world saw and by the plan, never by the core's state.
import type { Stage } from '../../compiler/plan';
import type { Job } from '../../runtime/core/actions';
import type { Event } from '../../runtime/core/events';
import type { RunSummary } from '../../runtime/summary';
import { type Contents, changesBetween, type FakeFiles } from './files';
import { History, type Instant } from './history';
import type { Scenario } from './scenario';

export const PROMISES = {
  result: 'The result is that of a run that was never disturbed',
  passed: 'A stage that passed does not run again',
  evidence: 'Nothing passes without its evidence',
  attempts: 'An interruption uses up no attempt and refills none',
  once: 'No effect repeats in silence',
  keys: 'An idempotency key is stable, and belongs to one effect',
  rewind: 'State and files move together',
  rescue: 'No file is lost',
  journal: 'The journal is never corrupt or misread',
  told: 'What someone was told is never lost',
  fold: 'The state on disk is the live one',
  rest: 'Every run comes to rest',
};

export class Breach extends Error {
  constructor(
    readonly promise: keyof typeof PROMISES,
    detail: string,
  ) {
    super(`${PROMISES[promise]}, but ${detail}`);
  }
}

export class Oracle {
  readonly history = new History();
  /** Kept rather than thrown, since the code under test could catch it. */
  breach: Breach | undefined;
  /** Where the rewind that is under way should go. */
  target: Instant | undefined;
  private readonly stages: Map<string, Stage>;
  /** The files as they were when each piece of evidence was last given. */
  private readonly evidence = new Map<string, Contents>();
  private readonly happened = new Set<string>();
  /** The `once` effects that have started, and that no probe or person has since cleared to start again. */
  private readonly spent = new Set<string>();
  private readonly keys = new Map<string, string>();
  /** The last attempt that each stage has been granted. */
  private readonly granted = new Map<string, number>();

  constructor(
    private readonly scenario: Scenario,
    private readonly files: FakeFiles,
    private readonly durableJournal: () => Buffer,
  ) {
    this.stages = new Map(scenario.plan.stages.map((stage) => [stage.id, stage]));
    files.onReplace = (path, content) => this.replaced(path, content);
  }

  require(holds: unknown, promise: Breach['promise'], detail: string): void {
    if (!holds) this.breach ??= new Breach(promise, detail);
  }

  recorded(event: Event): void {
    if (event.type === 'stage-finished' && event.status === 'passed') this.passing(event.stage);
    this.history.add(event, this.files.now, this.target);
    if (event.type !== 'attempt-started') return;
    const { stage } = event;
    const granted = this.granted.get(stage) ?? this.stages.get(stage).retry.attempts;
    this.require(
      this.history.last.attempts[stage] <= granted,
      'attempts',
      `${stage} got more than ${granted}`,
    );
  }

  told(length = this.history.instants.length): void {
    this.history.promised = Math.max(this.history.promised, length);
  }

  /** A person has seen that the stage failed the run, and resumes it. */
  grantRound(stage: string, attempts: number): void {
    const last = attempts + this.stages.get(stage).retry.attempts;
    this.granted.set(stage, Math.max(last, this.granted.get(stage) ?? 0));
  }

  commandStarted(job: Job): void {
    const { stage, attempt, key } = job;
    const { passed, attempts } = this.history.last;
    this.require(!passed.includes(stage), 'passed', `${stage} did`);
    this.require(
      attempt === attempts[stage],
      'attempts',
      `${stage} was told that it is in attempt ${attempt}`,
    );
    this.keyed(stage, job, key);
  }

  workStarted({ stage }: Job): void {
    if (this.stages.get(stage).effect === 'once') this.effectStarted(stage);
  }

  keyed(effect: string, { env: { TRY: _attempt, ...env } }: Job, key: string): void {
    const action = `${effect} ${JSON.stringify(env)}`;
    const paired = (this.keys.get(action) ?? key) === key && (this.keys.get(key) ?? action) === action;
    this.require(paired, 'keys', `${action} got ${key}`);
    this.keys.set(action, key).set(key, action);
  }

  effectStarted(effect: string): void {
    this.require(!this.spent.has(effect), 'once', `${effect} started again`);
    this.spent.add(effect);
  }

  effectCleared(effect: string): void {
    this.spent.delete(effect);
  }

  effectHappened(effect: string): void {
    this.happened.add(effect);
  }

  /** `what` is `work`, or a criterion's id. */
  witness(stage: string, attempt: number, what: string): void {
    this.evidence.set(`${stage} ${attempt} ${what}`, this.files.now);
  }

  /** A rewind has returned. */
  rewound({ stages }: RunSummary): void {
    const { files, passed, attempts } = this.target;
    for (const { id, status, attempts: made } of stages) {
      const agrees = (status === 'passed') === passed.includes(id) && made === (attempts[id] ?? 0);
      this.require(agrees, 'rewind', `${id} is ${status} after ${made} attempts`);
    }
    const [change] = this.hasFiles ? changesBetween(files, this.files.now) : [];
    this.require(!change, 'rewind', `${change?.path} was ${change?.kind}`);
  }

  private get hasFiles(): boolean {
    return this.scenario.plan.checkpoint.files !== 'none';
  }

  private passing(id: string): void {
    const { work, effect, gate, protect } = this.stages.get(id);
    const attempt = this.history.last.attempts[id];
    const given = (what: string) => this.evidence.get(`${id} ${attempt} ${what}`);
    const worked = !work || given('work') || (effect === 'once' && this.happened.has(id));
    this.require(worked, 'evidence', `the work of ${id} never succeeded`);
    const tampered = protect.length > 0 && this.files.now.locked === `changed by ${id}`;
    this.require(!tampered, 'evidence', `${id} changed a protected file`);
    for (const { id: criterion, evidence } of gate) {
      const judged = given(criterion);
      const met =
        evidence.kind === 'expect' ? attempt >= this.scenario.scripts[id].criteria[criterion].from : judged;
      this.require(met, 'evidence', `${criterion} of ${id} was not met`);
      if (evidence.kind !== 'run' || !judged || !this.hasFiles) continue;
      const unseen = changesBetween(judged, this.files.now).find(({ path }) => !path.startsWith('reports/'));
      this.require(
        !unseen,
        'evidence',
        `${criterion} of ${id} did not see the last change to ${unseen?.path}`,
      );
    }
  }

  private replaced(path: string, content: string): void {
    const saved = this.history.instants.some(
      ({ event }) =>
        event.type === 'restore-started' &&
        this.files.trees.get(event.rescue)?.[path] === content &&
        this.durableJournal().includes(`"rescue":"${event.rescue}"`),
    );
    this.require(saved, 'rescue', `no rescue on disk holds ${path}`);
  }
}
