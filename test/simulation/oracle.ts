// Holds a run to its promises. It goes by what the fake world saw and by the plan, never by the core's state.
import type { Job } from '../../runtime/core/actions';
import type { Event, EventOf } from '../../runtime/core/events';
import { Crowd } from './crowd';
import { Definitions } from './definitions';
import { type Contents, changesBetween, type FakeFiles, isReport } from './files';
import { History, type Instant } from './history';
import { changeIn, checkKept } from './keeping';
import type { Machine } from './machine';
import { ancestorsOf, idOf, isInside, parentOf } from './paths';
import type { Scenario } from './scenario';
import { FakeWorktrees } from './worktrees';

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
  pause: 'A run pauses only when someone has asked',
  needs: 'A stage starts only after those that it needs',
  alone: 'A writer has its place to itself',
  limits: 'No more stages and instances work at once than were allowed',
  isolation: 'Isolated work reaches the place around it when it passes, and not otherwise',
  kept: 'A restore leaves the files of stages that have passed',
  branch: 'The branch has one commit for each stage that passed and changed files',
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
  readonly history: History;
  /** Kept rather than thrown, since the code under test could catch it. */
  breach: Breach | undefined;
  /** Where the rewind that is under way should go. */
  target: Instant | undefined;
  /** Whether a failure has made the result depend on the order of work. */
  raced = false;
  readonly definitions: Definitions;
  readonly worktrees: FakeWorktrees;
  readonly crowd = new Crowd(this);
  /** The checks that have failed before their stage's work. */
  readonly failedFirst = new Set<string>();
  /** The promises that a person has made void. */
  private readonly waived = new Set<Breach['promise']>();
  private pauseAsked = false;
  /** The files as they were when each piece of evidence was last given. */
  private readonly evidence = new Map<string, Contents>();
  private readonly happened = new Set<string>();
  /** The `once` effects that have started, and that no probe or person has since cleared to start again. */
  private readonly started = new Set<string>();
  private readonly keys = new Map<string, string>();
  /** The last attempt that each stage has been granted. */
  private readonly granted = new Map<string, number>();

  constructor(
    readonly scenario: Scenario,
    private readonly machine: Machine,
    private readonly files: FakeFiles,
    private readonly durableJournal: () => Buffer,
  ) {
    this.definitions = new Definitions(scenario.plan);
    this.history = new History(this.definitions);
    this.worktrees = new FakeWorktrees(machine, files, scenario.plan.isolation.setup !== null);
    files.onRestore = (place, path) => {
      this.crowd.touched(place, path);
      if (place === files && path in files.now) this.replaced(path, files.now[path]);
    };
  }

  get hasFiles(): boolean {
    return this.scenario.plan.checkpoint.files !== 'none';
  }

  require(holds: unknown, promise: Breach['promise'], detail: string): void {
    if (!holds) this.fail(promise, detail);
  }

  fail(promise: Breach['promise'], detail: string): void {
    if (this.breach || this.waived.has(promise)) return;
    this.breach = new Breach(promise, detail);
    this.machine.trace.push('BREACH');
  }

  waive(...promises: Breach['promise'][]): void {
    for (const promise of promises) this.waived.add(promise);
  }

  recorded(event: Event): void {
    this.history.add(event, this.files.now, this.machine.time, this.around, this.target);
    switch (event.type) {
      case 'stage-started':
        this.starting(event.stage);
        break;
      case 'attempt-started': {
        const granted = this.granted.get(event.stage) ?? this.definitions.at(event.stage).retry.attempts;
        const within = this.history.attempts(event.stage) <= granted;
        this.require(within, 'attempts', `${event.stage} got more than ${granted}`);
        break;
      }
      case 'attempt-failed':
        this.failing(event.stage);
        break;
      case 'stage-finished':
        this.finishing(event);
        break;
      case 'restore-finished':
        this.restored(event.stage ?? '');
        break;
      case 'run-resumed':
      case 'run-rewound':
      case 'pause-requested':
        this.pauseAsked = event.type !== 'run-resumed';
        break;
      case 'run-rested':
        this.require(event.status !== 'paused' || this.pauseAsked, 'pause', 'this one is stuck');
        break;
    }
  }

  told(length = this.history.instants.length): void {
    this.history.promised = Math.max(this.history.promised, length);
  }

  /** A person has seen that the stage failed the run, and resumes it. */
  grantRound(stage: string, attempts: number): void {
    const last = attempts + this.definitions.at(stage).retry.attempts;
    this.granted.set(stage, Math.max(last, this.granted.get(stage) ?? 0));
  }

  commandStarted(job: Job): void {
    const { stage, attempt, key } = job;
    const { status, attempts } = this.history.last.stages[stage];
    this.require(status !== 'passed', 'passed', `${stage} did`);
    this.require(attempt === attempts, 'attempts', `${stage} was told that it is in attempt ${attempt}`);
    this.keyed(stage, job, key);
  }

  workStarted({ stage }: Job): void {
    if (this.definitions.at(stage).effect === 'once') this.effectStarted(stage);
  }

  keyed(effect: string, { stage, env }: Job, key: string): void {
    const declared = Object.entries(env).filter(([name]) => !name.startsWith('TRY'));
    const action = `${effect} ${this.roundOf(stage)} ${declared}`;
    const paired = (this.keys.get(action) ?? key) === key && (this.keys.get(key) ?? action) === action;
    this.require(paired, 'keys', `${action} got ${key}`);
    this.keys.set(action, key).set(key, action);
  }

  effectStarted(effect: string): void {
    this.require(!this.started.has(effect), 'once', `${effect} started again`);
    this.started.add(effect);
  }

  effectCleared(effect: string): void {
    this.started.delete(effect);
  }

  effectHappened(effect: string): void {
    this.happened.add(effect);
  }

  /** `what` is `work`, or a criterion's id. */
  witness(stage: string, attempt: number, what: string): void {
    const files = this.worktrees.of(this.definitions.placeOf(stage))?.now ?? {};
    this.evidence.set(`${stage} ${this.roundOf(stage)} ${attempt} ${what}`, files);
  }

  /** The files of the place that a stage's list works in. */
  private readonly around = (stage: string): Contents =>
    this.worktrees.of(this.definitions.outerOf(stage))?.now ?? {};

  /** The attempts that the groups around a stage are in. */
  private roundOf(stage: string): string {
    return ancestorsOf(stage)
      .map((group) => this.history.attempts(group))
      .join();
  }

  private starting(stage: string): void {
    const { stages } = this.history.last;
    this.require(stages[stage].status !== 'passed', 'passed', `${stage} started`);
    const parent = parentOf(stage);
    for (const need of this.definitions.at(stage).needs) {
      const { status } = stages[parent ? `${parent}/${need}` : need] ?? {};
      const passedOver = status === 'failed' && this.definitions.at(need).onFail === 'continue';
      this.require(passedOver || status === 'passed' || status === 'skipped', 'needs', `${stage} did not`);
    }
  }

  private failing(stage: string): void {
    if (!this.definitions.isIsolated(stage)) return;
    const leak = changeIn(stage, this.history.last.stages[stage].found, this.around(stage));
    this.require(!leak, 'isolation', `${leak} is there though ${stage} failed`);
  }

  private finishing(event: EventOf<'stage-finished'>): void {
    const { stage } = event;
    if (this.definitions.at(stage).pause.includes('after-stage')) this.pauseAsked = true;
    if (event.status === 'passed') this.passing(stage);
    if (event.status === 'failed' && event.stops && this.definitions.failsInRace(stage)) this.raced = true;
  }

  /** An isolated stage restores its own worktree, or the place around it to merge. */
  private restored(stage: string): void {
    const merges = this.history.last.stages[stage]?.merging;
    const place = merges ? this.definitions.outerOf(stage) : this.definitions.placeOf(stage);
    checkKept(this, place, this.worktrees.of(place)?.now ?? {}, 'kept');
  }

  private passing(stage: string): void {
    const { work, effect, gate, protect } = this.definitions.at(stage);
    const attempt = this.history.attempts(stage);
    const files = this.around(stage);
    const given = (what: string) => this.evidence.get(`${stage} ${this.roundOf(stage)} ${attempt} ${what}`);
    const worked = this.definitions.nests(stage)
      ? this.isComplete(stage)
      : !work || given('work') || (effect === 'once' && this.happened.has(stage));
    this.require(worked, 'evidence', `the work of ${stage} never succeeded`);
    const tampered = protect.length > 0 && files.locked === `changed by ${stage}`;
    this.require(!tampered, 'evidence', `${stage} changed a protected file`);
    const isolated = this.definitions.isIsolated(stage);
    for (const { id: criterion, evidence, advisory, failsFirst } of gate) {
      const proves = !failsFirst || this.failedFirst.has(`${stage} ${criterion}`);
      this.require(proves, 'evidence', `${criterion} of ${stage} never failed first`);
      if (advisory) continue;
      const judged = given(criterion);
      const { from } = this.scenario.scripts[idOf(stage)].criteria[criterion];
      const met = evidence.kind === 'expect' ? attempt >= from : judged;
      this.require(met, 'evidence', `${criterion} of ${stage} was not met`);
      if (evidence.kind !== 'run' || !judged || !this.hasFiles) continue;
      const unseen = changesBetween(judged, files).find(
        ({ path }) => !isReport(path) && (!isolated || isInside(path, stage)),
      );
      if (unseen)
        this.fail('evidence', `${criterion} of ${stage} did not see the last change to ${unseen.path}`);
    }
  }

  /** Whether all that is inside a stage has come to an end that lets it pass. */
  private isComplete(stage: string): boolean {
    const { work } = this.definitions.at(stage);
    const inside = Object.entries(this.history.last.stages).filter(([path]) => parentOf(path) === stage);
    const done = inside.filter(([path, { status }]) => {
      const passedOver = work.kind === 'group' && this.definitions.at(path).onFail === 'continue';
      return status === 'passed' || status === 'skipped' || (status === 'failed' && passedOver);
    });
    if (work.kind === 'group') return done.length === work.stages.length;
    if (work.kind === 'for-each') return 'items' in work.list && done.length === work.list.items.length;
    return work.kind === 'repeat' && work.until.cel === `index >= ${done.length - 1}`;
  }

  private replaced(path: string, content: string): void {
    const saved = this.history.instants.findLast(({ event }) => {
      if (event.type !== 'restore-started' && event.type !== 'merge-planned') return false;
      const [key, tree] = 'rescue' in event ? ['rescue', event.rescue] : ['from', event.from];
      return (
        this.files.trees.get(tree)?.[path] === content && this.durableJournal().includes(`"${key}":"${tree}"`)
      );
    });
    this.require(saved, 'rescue', `no rescue on disk holds ${path}`);
  }
}
