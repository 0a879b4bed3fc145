// Holds a run to its promises. It goes by what the fake world saw and by the plan, never by the core's state.
import type { Job } from '../../runtime/core/actions';
import type { Event, EventOf } from '../../runtime/core/events';
import { Crowd } from './crowd';
import { Definitions } from './definitions';
import { Edits } from './edits';
import { type Contents, changesBetween, type FakeFiles, isReport } from './files';
import { Guarded } from './guarded';
import { History, type Instant } from './history';
import { changeIn, checkKept } from './keeping';
import { ancestorsOf, idOf, isInside, parentOf } from './paths';
import { Proven } from './proven';
import { Results } from './results';
import type { Scenario } from './scenario';
import type { FakeStore } from './store';
import { FakeWorktrees } from './worktrees';

export const PROMISES = {
  result: 'The result is that of a run that was never disturbed',
  passed: 'A stage that passed does not run again',
  evidence: 'Nothing passes without its evidence',
  proven: 'A rechecked criterion has passed on the files of each effect, and on those that a run passes with',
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
  whole: 'A stage passes with the files that its work made, and meets no damaged ones',
  edits: "A person's edits are not undone unasked, blamed on the work or put in its commit",
  guard: 'No guarded stage passes on changed checks that nobody accepted',
  swap: "The files that the guard puts in place never pass for the work's",
  quiet: 'Where no check changed and no test was lost, the guard says nothing and runs nothing twice',
  shown: 'A decision is about the files that were shown',
  waits: "An agent's limit is waited out, with no attempt and no running time",
  heard: 'A message or a note reaches the work that it is for',
  redo: 'A redo takes up what was asked for and what needs it, and keeps the rest',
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
  /** Whether a failure has made the result depend on the order of work, or on a rewind. */
  raced = false;
  readonly definitions: Definitions;
  readonly worktrees: FakeWorktrees;
  readonly edits = new Edits(this);
  readonly results = new Results(this);
  readonly proven = new Proven(this);
  readonly crowd = new Crowd(this);
  readonly guarded = new Guarded(this);
  /** The checks that have failed before their stage's work. */
  readonly failedFirst = new Set<string>();
  /** The promises that a person has made void. */
  private readonly waived = new Set<Breach['promise']>();
  private pauseAsked = false;
  /** The files as they were when each piece of evidence was last given. */
  private readonly evidence = new Map<string, Contents>();
  /** The `once` effects that a person has told this run to start again. */
  private readonly allowed = new Set<string>();
  private readonly keys = new Map<string, string>();
  /** The last attempt that each stage has been granted. */
  private readonly granted = new Map<string, number>();

  constructor(
    readonly scenario: Scenario,
    private readonly store: FakeStore,
    private readonly files: FakeFiles,
    private readonly durableJournal: () => Buffer,
  ) {
    this.definitions = new Definitions(scenario.plan);
    this.history = new History(this.definitions);
    this.worktrees = new FakeWorktrees(store.machine, files, scenario.plan.isolation.setup !== null);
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
    this.store.machine.trace.push('BREACH');
  }

  waive(...promises: Breach['promise'][]): void {
    for (const promise of promises) this.waived.add(promise);
  }

  /** A fork knows all that its parent does, but has keys and files of its own. `events` are its copies. */
  inherit(parent: Oracle, events: Event[]): void {
    this.history.instants.push(
      ...parent.history.instants.map((instant, at) => ({ ...instant, event: events[at] })),
    );
    for (const name of ['evidence', 'granted'] as const)
      for (const [key, value] of parent[name]) this[name].set(key, value);
    for (const name of ['failedFirst', 'waived'] as const)
      for (const value of parent[name]) this[name].add(value);
    for (const path of parent.edits.touched) this.edits.touched.add(path);
    for (const [stage, effect] of parent.results.effects) this.results.effects.set(stage, { ...effect });
    this.results.excuseUnsaved();
    this.proven.inherit(parent.proven);
    this.raced = parent.raced;
  }

  recorded(event: Event): void {
    this.history.add(event, this.files.now, this.store.machine.time, this.around, this.target);
    this.guarded.recorded(event);
    this.edits.recorded(event);
    this.proven.recorded(event);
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
        // The files of a `once` result that conflict with the present ones are left to a person.
        this.raced ||= event.failure.conflicts !== undefined;
        break;
      case 'stage-finished':
        this.finishing(event);
        break;
      case 'restore-finished':
        this.restored(event.stage ?? '');
        break;
      case 'recheck-judged':
        // Which effects come before the stage that breaks a criterion depends on the order of work.
        this.raced ||= event.findings.some(({ verdict }) => verdict !== 'passed');
        break;
      case 'restore-waived':
        this.results.excuseHalfDone();
        break;
      case 'work-started':
        // From here on the result of `once` work is that of this start.
        this.results.effects.delete(event.stage);
        break;
      case 'merge-planned':
        this.results.checkSound(event.stage, this.worktrees.of(event.stage));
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

  /** The trees that the run's events name. */
  recordedTrees(): Contents[] {
    const named = this.history.instants.flatMap(({ event }) => [
      event.tree,
      event.after,
      event.rescue,
      event.from,
      event.to,
    ]);
    return [...new Set(named)].flatMap((id) => this.files.trees.find(id) ?? []);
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
    const { started } = this.store;
    this.require(this.allowed.delete(effect) || !started.has(effect), 'once', `${effect} started again`);
    started.add(effect);
  }

  effectNotFound(effect: string): void {
    this.store.started.delete(effect);
  }

  effectAllowed(effect: string): void {
    this.allowed.add(effect);
  }

  effectHappened(effect: string): void {
    if (effect.includes(' ') || this.definitions.at(effect).effect !== 'once') return;
    const files = this.worktrees.of(this.definitions.placeOf(effect))?.now;
    this.results.effects.set(effect, { files, at: this.history.instants.length });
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
    const leak = changeIn(this, stage, this.history.last.stages[stage].found, this.around(stage));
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
      : !work || given('work') || (effect === 'once' && this.store.effects.has(stage));
    this.require(worked, 'evidence', `the work of ${stage} never succeeded`);
    this.results.checkPassing(stage, given('work'), files);
    if (this.definitions.at(stage).workspace !== 'read' && work?.kind === 'run')
      this.results.checkSound(stage, this.worktrees.of(this.definitions.outerOf(stage)));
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
      if (!('command' in evidence) || !judged || !this.hasFiles) continue;
      // A person may edit what has been merged, as they may once it has passed.
      const unseen = changesBetween(judged, files).find(
        ({ path }) =>
          !isReport(path) && (!isolated || (isInside(path, stage) && !this.edits.touched.has(path))),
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
        this.files.trees.find(tree)?.[path] === content &&
        this.durableJournal().includes(`"${key}":"${tree}"`)
      );
    });
    // The files of a `once` result are merged back in, over those that its attempt began with.
    const known = () =>
      this.store.effects.size > 0 && this.recordedTrees().some((files) => files[path] === content);
    // The guard swaps one tree that the journal names for another.
    const named = () =>
      (this.guarded.swapsIn(this.files) ||
        this.history.instants.findLast(({ event }) => event.type.startsWith('recheck-') && !event.findings)
          ?.event.swapped) &&
      [...`${this.durableJournal()}`.matchAll(/"(?:tree|after|to)":"(\w+)"/g)].some(
        ([, tree]) => this.files.trees.find(tree)?.[path] === content,
      );
    this.require(saved || known() || named(), 'rescue', `no rescue on disk holds ${path}`);
  }
}
