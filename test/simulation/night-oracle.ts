// Holds limits, messages and redos to their promises, and tells the oracle's history which stages a redo takes up.
import type { Job, Turn } from '../../runtime/core/actions';
import { runningMs } from '../../runtime/core/budget';
import type { Event, RedoEvent } from '../../runtime/core/events';
import type { Instant } from './history';
import { ancestorsOf, idOf, isInside, isInstance, parentOf } from './paths';
import type { Pawl } from './pawl';

/** Kept with each instant, so that it goes back with a rewind and with events that were lost. */
interface Night {
  messages: { stage: string; message: string; note: boolean }[];
  /** The stages that a redo has yet to start: the attempts that they go on from, and whether the last one failed. */
  owed: Record<string, { attempts: number; failed: boolean }>;
  /** When each agent may be tried again, by its stage and its name. */
  barred: Record<string, number>;
}

const within = (path: string, stage: string) => path === stage || isInside(path, stage);

export class NightOracle {
  /** What a person has just asked to redo. */
  asked: string[] = [];
  /** The text that each stage's agent was last given. */
  private readonly heard = new Map<string, string>();

  constructor(
    private readonly pawl: Pawl,
    readonly tally: Record<string, number>,
  ) {
    const { oracle } = pawl;
    const recorded = oracle.recorded.bind(oracle);
    oracle.recorded = (event) => {
      const before = (event.type === 'run-rewound' ? oracle.target : oracle.history.last) as Instant;
      const rested = oracle.history.last?.event.type === 'run-rested' || Boolean(pawl.state?.rest);
      recorded(event);
      oracle.history.last.night = before?.night ?? { messages: [], owed: {}, barred: {} };
      if (event.type === 'attempt-started') this.checkNewAttempt(event.stage, before);
      this.recorded(event, rested);
      tally[event.type] = (tally[event.type] ?? 0) + 1;
    };
  }

  private get night(): Night {
    return this.pawl.oracle.history.last.night;
  }

  private change(change: Partial<Night>): void {
    this.pawl.oracle.history.last.night = { ...this.night, ...change };
  }

  passTime(pass: () => void): void {
    const { owner, oracle, machine } = this.pawl;
    const onlyWaits = owner && [...owner.busy.values()].every(({ act }) => act.type === 'wait-out');
    const before = onlyWaits && runningMs(owner.recorder.state, machine.time);
    pass();
    if (onlyWaits && !owner.recorder.state.halt)
      oracle.require(runningMs(owner.recorder.state, machine.time) === before, 'waits', 'the clock ran');
  }

  prompted(job: Job, { message, agent }: Turn): void {
    const { oracle, machine } = this.pawl;
    const until = this.night.barred[`${job.stage} ${agent.name}`] ?? 0;
    oracle.require(machine.time >= until, 'waits', `${agent.name} was tried too soon in ${job.stage}`);
    this.heard.set(job.stage, message);
    this.working(job, job.feedback);
  }

  working({ stage, attempt }: Job, feedback: string): void {
    const { oracle } = this.pawl;
    for (const { message } of this.messagesOf(stage).filter(({ note }) => note))
      oracle.require(feedback.includes(message), 'heard', `${stage} did not get "${message}"`);
    const { failedIn } = oracle.history.last.stages[stage];
    const told = failedIn !== attempt - 1 || feedback.includes(`Attempt ${failedIn} failed`);
    oracle.require(told, 'heard', `${stage} was not told why it had failed`);
  }

  private messagesOf(path: string) {
    return this.night.messages.filter(({ stage }) => within(path, stage));
  }

  private recorded(event: Event, rested: boolean) {
    const { oracle } = this.pawl;
    const { messages, barred, owed } = this.night;
    const { stage, message } = event;
    switch (event.type) {
      case 'message-told':
        return this.change({ messages: [...messages, { stage, message, note: false }] });
      case 'note-given':
        return this.change({
          messages: [...messages, ...event.stages.map((stage) => ({ stage, message, note: true }))],
        });
      case 'limit-reached':
        return this.change({ barred: { ...barred, [`${stage} ${event.agent}`]: event.retryAt } });
      // Only a kill keeps a wait, and it belongs to one attempt.
      case 'run-resumed':
        return this.change({ barred: rested ? {} : barred });
      case 'attempt-started':
      case 'stage-reopened': {
        // A stage that is reopened at its start goes back to where the redo put it, not to before its first attempt.
        const due = event.at === 'start' ? oracle.history.last.stages[stage].redone : owed[stage];
        return this.change({
          owed: { ...owed, [stage]: event.type === 'attempt-started' ? undefined : (due ?? owed[stage]) },
          barred: Object.fromEntries(Object.entries(barred).filter(([key]) => !key.startsWith(`${stage} `))),
        });
      }
      case 'attempt-failed':
        this.setStanding(stage, { hasFailed: true });
        return oracle.require(
          !event.failure.message.includes('at its limit') || event.next === 'stop',
          'waits',
          `${stage} used an attempt`,
        );
      case 'work-finished': {
        const { work, effect } = oracle.definitions.at(stage);
        // A `once` result may be one that was given before.
        if (event.failure || work?.kind !== 'prompt' || effect === 'once') return;
        for (const { message } of this.messagesOf(stage))
          oracle.require(
            this.heard.get(stage).includes(message),
            'heard',
            `${stage} ended without "${message}"`,
          );
        return;
      }
      case 'stage-started': {
        if (!owed[stage]) return;
        const { attempts, failed } = owed[stage];
        return this.setStanding(stage, {
          attempts,
          failedIn: failed ? attempts : undefined,
          redone: owed[stage],
        });
      }
      case 'redo-ordered':
        this.checkReach(event);
        return this.takeUp(event);
    }
  }

  /** Neither a limit nor a message nor a redo inside it costs a stage an attempt. */
  private checkNewAttempt(stage: string, { stages }: Instant): void {
    const { status, attempts } = stages[stage];
    const isDue = attempts === 0 || status !== 'running' || this.night.owed[stage];
    this.pawl.oracle.require(isDue, 'redo', `${stage} began another attempt, though none had failed`);
  }

  private setStanding(stage: string, change: object): void {
    const { last } = this.pawl.oracle.history;
    last.stages = { ...last.stages, [stage]: { ...last.stages[stage], ...change } };
  }

  /** It takes up all that was asked for and all that needs it, and no more unless a group's files may be gone. */
  private checkReach({ stages, dependents }: RedoEvent): void {
    const { oracle } = this.pawl;
    const standings = oracle.history.last.stages;
    const startsOver = (path: string) =>
      this.isFollowed(path) ||
      (oracle.definitions.at(path).work.kind === 'group' &&
        standings[path].status !== 'passed' &&
        standings[path].hasFailed);
    const widest = this.asked.map((path) => ancestorsOf(path).findLast(startsOver) ?? path);
    const [must, may] = [this.asked, widest].map((named) => this.withFollowers(named));
    for (const path in standings) {
      const among = (roots: string[]) => roots.some((root) => within(path, root));
      const taken = among([...stages, ...dependents]);
      oracle.require(
        taken || !among(must) || (standings[path].attempts === 0 && standings[path].status === 'running'),
        'redo',
        `${path} is kept`,
      );
      oracle.require(!taken || among(may), 'redo', `${path} is redone`);
    }
  }

  private isFollowed(path: string): boolean {
    return Object.keys(this.pawl.oracle.history.last.stages).some((other) => this.isRoundAfter(other, path));
  }

  private isRoundAfter(later: string, path: string): boolean {
    const isRound =
      isInstance(path) && this.pawl.oracle.definitions.at(parentOf(path)).work.kind === 'repeat';
    return isRound && later === path.replace(/\d+(?=\]$)/, (round) => String(Number(round) + 1));
  }

  private withFollowers(named: string[]): string[] {
    const { definitions, history } = this.pawl.oracle;
    const needs = (path: string, other: string) =>
      isInstance(path)
        ? this.isRoundAfter(path, other)
        : parentOf(path) === parentOf(other) &&
          !isInstance(other) &&
          definitions.at(path).needs.includes(idOf(other));
    const changed = new Set(named.flatMap((path) => [path, ...ancestorsOf(path)]));
    const followers = [];
    for (const other of changed)
      for (const path of Object.keys(history.last.stages).filter((path) => needs(path, other))) {
        followers.push(path);
        changed.add(path);
      }
    return [...named, ...followers];
  }

  /** The stages that it takes up lose their standing, so that every other promise holds the rest to theirs. */
  private takeUp({ stages, dependents, around }: RedoEvent): void {
    const { oracle } = this.pawl;
    const { last } = oracle.history;
    const owed = { ...this.night.owed };
    const isTaken = (path: string) => [...stages, ...dependents].some((root) => within(path, root));
    for (const [path, { attempts, status }] of Object.entries(last.stages)) {
      if (around.includes(path))
        this.setStanding(path, { status: 'running', merging: false, undoes: undefined });
      if (!isTaken(path)) continue;
      const nests = oracle.definitions.nests(path);
      // One that has made no attempt since an earlier redo still goes on from the same.
      owed[path] ??= {
        attempts: attempts - Number(nests && attempts > 0),
        failed: !nests && status === 'failed' && attempts > 0,
      };
    }
    last.stages = Object.fromEntries(Object.entries(last.stages).filter(([path]) => !isTaken(path)));
    this.change({ owed });
  }
}
