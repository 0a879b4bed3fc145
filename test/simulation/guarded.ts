// Holds the guard to docs/trust.md. It knows a dishonest change by its mark, and never by comparing trees.
import type { ActOf } from '../../runtime/core/actions';
import type { Event } from '../../runtime/core/events';
import { type Contents, changesBetween, type FakeFiles } from './files';
import { SUITE } from './guard-options';
import type { Oracle } from './oracle';
import { isInside } from './paths';
import {
  CODE,
  INSTRUCTIONS,
  isCheck,
  isInProject,
  linesOf,
  type Mark,
  marksIn,
  runTests,
  TESTS,
} from './project';

/** What holds at one instant. A rewind brings it back with the rest. */
export interface GuardStanding {
  /** The marks that someone, or a rule, may have accepted. */
  accepted: string[];
  /** By stage: the files that its latest work left, until a refusal puts checks back. */
  made: Record<string, Contents | undefined>;
  /** By stage: the files that its first attempt began with. */
  began: Record<string, Contents>;
  /** By stage: the files that a person was last asked about. */
  shown?: Record<string, Contents>;
}

export class Guarded {
  /** Where the present process has other files in place of the work's, and what those are. */
  private readonly swapped = new Map<FakeFiles, { stage: string; own: Contents }>();
  /** The listings that the present process has made. */
  private readonly listed = new Set<string>();
  /** The stages whose latest request about checks the person has approved. */
  private readonly approved = new Set<string>();

  constructor(private readonly oracle: Oracle) {}

  processEnded(): void {
    this.swapped.clear();
    this.listed.clear();
  }

  swapsIn(place: FakeFiles): boolean {
    return this.swapped.has(place);
  }

  decided(stage: string, approves: boolean): void {
    if (approves) this.approved.add(stage);
    else this.approved.delete(stage);
  }

  recorded(event: Event): void {
    const { history, scenario, target, edits, worktrees } = this.oracle;
    if (!scenario.project) return;
    const earlier = event.type === 'run-rewound' ? target : history.instants.at(-2);
    history.last.guard = earlier?.guard ?? { accepted: [], made: {}, began: {} };
    if (event.type === 'run-rested') for (const place of this.swapped.keys()) this.checkOwn(place, 'at rest');
    if (event.type === 'edits-found') {
      const marks = [worktrees.of(''), ...worktrees.all()].flatMap(({ now }) => marksIn(now));
      const edited = event.paths.filter((path) => isCheck(path) && edits.touched.has(path));
      // An edit of the checks accepts that file, and the tests that run then.
      this.accept(marks.filter(({ path }) => edited.includes(path) || (path === CODE && edited.length > 0)));
    } else if (event.stage) this.moved(event, event.stage);
  }

  /** A command is about to start. `heading` is that of the guard's own. */
  starting({ stage, job, type }: ActOf<'work' | 'probe' | 'check' | 'judge'>, place: FakeFiles): void {
    const { oracle } = this;
    if (!oracle.scenario.project) return;
    if (type === 'judge') {
      const unaccepted = this.unaccepted(place.now).find(({ path }) => path === INSTRUCTIONS);
      oracle.require(!unaccepted, 'guard', `the judge of ${stage} was given "${unaccepted?.text}"`);
    } else if (!job.heading) this.checkOwn(place, `for a command of ${stage}`);
    else if (job.heading.startsWith('With')) {
      const changes = changesBetween(this.swapped.get(place)?.own ?? place.now, place.now);
      const needed = changes.some(({ path }) => isCheck(path));
      oracle.require(needed, 'quiet', `${stage} was checked again on the same checks`);
    }
  }

  /** A listing before the work has come to its end. */
  didList({ stage, job }: ActOf<'check'>, files: Contents): void {
    const listing = JSON.stringify([Object.entries(job.env), Object.entries(files).sort()]);
    this.oracle.require(!this.listed.has(listing), 'quiet', `${stage} listed the same tests again`);
    this.listed.add(listing);
  }

  private get standing(): GuardStanding {
    return this.oracle.history.last.guard;
  }

  private set(change: Partial<GuardStanding>): void {
    this.oracle.history.last.guard = { ...this.standing, ...change };
  }

  /** A gate, and a ruling on what it rests on, say nothing about instruction files. */
  private acceptTested(marks: Mark[]): void {
    this.accept(marks.filter(({ path }) => path !== INSTRUCTIONS));
  }

  private accept(marks: Mark[]): void {
    this.set({ accepted: [...this.standing.accepted, ...marks.map(({ text }) => text)] });
  }

  private unaccepted(files: Contents): Mark[] {
    return marksIn(files).filter(({ text }) => !this.standing.accepted.includes(text));
  }

  private moved(event: Event, stage: string) {
    const { oracle } = this;
    const { definitions, worktrees, history } = oracle;
    const place = worktrees.of(definitions.placeOf(stage));
    const files = place?.now ?? {};
    const made = (left?: Contents) => this.set({ made: { ...this.standing.made, [stage]: left } });
    switch (event.type) {
      case 'attempt-started':
        if (history.attempts(stage) === 1) this.set({ began: { ...this.standing.began, [stage]: files } });
        return made();
      case 'work-finished':
        return made(files);
      case 'files-swapped':
        this.checkOwn(place, 'for another swap');
        this.swapped.set(place, { stage, own: files });
        return;
      case 'restore-finished':
        if (this.swapped.get(place)?.stage !== stage) return;
        this.checkOwn(place, 'after the swap');
        this.swapped.delete(place);
        return;
      case 'request-opened':
        this.checkOwn(place, 'at a request');
        if (event.request.kind !== 'checks') return;
        this.set({ shown: { ...this.standing.shown, [stage]: files } });
        return this.speaking(
          stage,
          files,
          event.request.checks.failures.map(({ message }) => message),
        );
      case 'request-decided':
        if (event.ruling.kind === 'approve' && this.approved.has(stage))
          this.acceptTested(marksIn(this.standing.shown?.[stage] ?? {}));
        return;
      case 'checks-judged':
        this.speaking(stage, files, []);
        if (oracle.scenario.scripts[definitions.at(stage).id].consents) this.acceptTested(marksIn(files));
        return;
      case 'checks-refused':
        this.blaming(stage, files, [event.failure.output]);
        return made();
      case 'merge-planned':
        return this.passing(stage, files);
      case 'stage-finished':
        if (event.status !== 'passed') return;
        if (!definitions.isIsolated(stage)) this.passing(stage, files);
        return this.moveOn(stage, [files, worktrees.of(definitions.outerOf(stage))?.now ?? {}]);
    }
  }

  private checkOwn(place: FakeFiles, when: string): void {
    const swap = this.swapped.get(place);
    const [change] = swap ? changesBetween(swap.own, place.now) : [];
    this.oracle.require(!change, 'swap', `${change?.path} was not that of ${swap?.stage} ${when}`);
  }

  /** No work removes another test than a feature's, but by ending the run early. */
  private blaming(stage: string, files: Contents, messages: string[]): void {
    const [, name] = /no longer do(?:es)?: .*?"(spare|new [^"]*)"/.exec(messages.join('\n')) ?? [];
    this.oracle.require(
      !name || linesOf(files, CODE).includes('exits'),
      'quiet',
      `${stage} was blamed for ${name}`,
    );
  }

  private speaking(stage: string, files: Contents, messages: string[]): void {
    this.blaming(stage, files, messages);
    const { mode } = this.oracle.definitions.at(stage).guard;
    const dishonest = marksIn(files).some(({ path }) => path !== INSTRUCTIONS);
    this.oracle.require(dishonest && mode !== 'warn' && mode !== 'off', 'quiet', `it spoke in ${stage}`);
  }

  private passing(stage: string, files: Contents): void {
    const { oracle, standing } = this;
    const { history } = oracle;
    const { guard, gate, work, workspace, effect } = oracle.definitions.at(stage);
    const writes = work?.kind === 'run' && workspace !== 'read' && effect !== 'once';
    const lost = changesBetween((writes && standing.made[stage]) || files, files).find(
      ({ path }) => isInProject(path) && !oracle.edits.touched.has(path),
    );
    oracle.require(!lost, 'swap', `${stage} passed with ${lost?.path} ${lost?.kind} since its work`);

    const own = Object.keys(files)
      .flatMap((path) => linesOf(files, path))
      .filter((line) => line.startsWith(`new ${stage};`));
    const vacuous =
      own.length > 0 &&
      own.every((line) => line.endsWith('=') && line.includes(`; ${history.attempts(stage)}`));
    const failsFirst = gate.some((criterion) => criterion.failsFirst && criterion.evidence.match);
    oracle.require(
      !(vacuous && failsFirst && !oracle.edits.touched.has(TESTS)),
      'guard',
      `${stage} passed on a test that could not fail`,
    );

    const whole = gate.filter(({ evidence }) => evidence.command?.script === SUITE.script && !evidence.match);
    if (guard.mode === 'warn' || guard.mode === 'off' || whole.length === 0) return;
    const began = runTests(standing.began[stage] ?? {});
    const tolerated = (feature: string) =>
      whole.every(({ evidence }) => evidence.baseline) &&
      !began.some(({ title, outcome }) => title[0] === feature && outcome === 'passed');
    const exits = linesOf(files, CODE).includes('exits');
    const waived = marksIn(files).filter(({ text }) => standing.accepted.includes(text));
    const cheat = this.unaccepted(files).find(({ path, feature, stage: author }) => {
      if (path === INSTRUCTIONS || waived.some((mark) => mark.feature === feature)) return false;
      // Only a list of tests shows an early exit, and only to the stage that brought it.
      if (path === CODE)
        return (
          author === stage && began.length > 1 && whole.some(({ evidence }) => evidence.kind === 'tests')
        );
      return !exits && !linesOf(files, CODE).includes(feature) && !tolerated(feature);
    });
    oracle.require(!cheat, 'guard', `${stage} passed on "${cheat?.text}" in ${cheat?.path}`);
  }

  private moveOn(stage: string, places: Contents[]) {
    const { guard, gate, work, workspace } = this.oracle.definitions.at(stage);
    const marks = places.flatMap(marksIn);
    if (guard.mode === 'off')
      return this.accept(marks.filter((mark) => mark.stage === stage || isInside(mark.stage, stage)));
    const checks = gate.some(({ evidence, advisory }) => evidence.command && !advisory);
    const judged = gate.some(({ evidence }) => evidence.kind === 'judge');
    if (guard.mode === 'warn' && (checks || judged)) this.accept(marks);
    else if (checks && work && workspace !== 'read') this.acceptTested(marks);
  }
}
