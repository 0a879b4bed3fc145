// Everything that acts can touch, in memory. It tells the oracle what really happened.

import type { Values } from '../../compiler/plan';
import type { ActOf } from '../../runtime/core/actions';
import type { State } from '../../runtime/core/state';
import type { World } from '../../runtime/owner/acts/act-context';
import { poll } from '../../runtime/runner/evidence/poll';
import { type AnswerCall, type Runner, withTree } from '../../runtime/runner/runner';
import { FakeBranch } from './branch';
import type { FakeFiles } from './files';
import { SUITE } from './guard-options';
import type { Machine } from './machine';
import type { Oracle } from './oracle';
import { idOf } from './paths';
import { checkProject } from './project';
import type { Scenario, Script } from './scenario';
import type { FakeStore } from './store';
import { Work } from './work';

export class FakeWorld {
  readonly effects: FakeStore['effects'];
  readonly machine: Machine;
  /** Each command that has been started. */
  readonly commands: string[] = [];
  readonly branch: FakeBranch;

  constructor(
    private readonly scenario: Scenario,
    store: FakeStore,
    readonly files: FakeFiles,
    readonly oracle: Oracle,
  ) {
    this.effects = store.effects;
    this.machine = store.machine;
    this.branch = new FakeBranch(store, oracle);
  }

  /** What an owner is given. */
  forOwner({ branch }: State): World {
    const { worktrees } = this.oracle;
    return {
      workspace: this.runner(this.files),
      worktrees: {
        reopen: (id) => worktrees.reopen(id),
        build: (act, signal) => worktrees.build(act, signal),
        withClean: (id, tree, signal, use) =>
          worktrees.withClean(id, tree, signal, (files) => use(this.runner(files, true))),
        afterWork() {},
        markReady: async (act) => worktrees.markReady(act.worktree),
        whyNotMerged: async () => undefined,
        prepareCarry: async () => () => {},
        runner: (id) => this.runner(worktrees.files(id)),
      },
      branch: branch && this.branch,
      sleep: this.sleep,
    };
  }

  runner(files: FakeFiles, clean = false): Runner {
    const directory = {
      files: this.scenario.plan.checkpoint.files === 'none' ? null : files,
      excludedFromRestore: new Set<string>(),
    };
    const { sleep, machine } = this;
    return {
      ...directory,
      work: async (act, { signal }, answer) =>
        withTree(directory, await this.command(act, files, () => this.work(act, files, signal, answer))),
      probe: async (act, { signal }) =>
        withTree(directory, await this.command(act, files, () => this.probe(act, signal))),
      check: async (act, { signal }) => {
        const check = (job) =>
          job.recheck
            ? this.oracle.crowd.recheck(files, () => this.recheck(act, files, clean, signal))
            : this.command({ ...act, job }, files, () => this.check(act, files, signal));
        return withTree(directory, await poll(act, { check, sleep, now: () => machine.time }, signal));
      },
      judge: async (act, { signal }) =>
        withTree(directory, await this.command(act, files, () => this.judge(act, signal))),
      requirements: async ({ paths: [file], stage }) => {
        await machine.turn(`requirements of ${stage}`);
        const requirements = { file, criteria: [{ id: '1.1', text: 'It shall work.', group: '1' }] };
        return { ok: true, value: { requirements, unread: '' } };
      },
    };
  }

  private readonly sleep = async (ms: number, signal: AbortSignal) => {
    await this.machine.turn('sleep');
    if (!signal.aborted) this.machine.time += ms;
  };

  script(stage: string): Script {
    return this.scenario.scripts[idOf(stage)];
  }

  cause(effect: string, outputs: Values): void {
    this.machine.trace.push(`   effect ${effect}`);
    this.effects.set(effect, outputs);
    this.oracle.effectHappened(effect);
  }

  /** A command's last instant. One that is being stopped may get to its end first. */
  async exits(label: string, signal: AbortSignal): Promise<boolean> {
    await this.machine.turn(`exit of ${label}`);
    return !signal.aborted || this.machine.random.chance(0.5);
  }

  private async work(act: ActOf<'work'>, files: FakeFiles, signal: AbortSignal, answer: AnswerCall) {
    this.oracle.workStarted(act.job);
    const result = await new Work(this, act, files, signal, answer).run();
    if (result && !result.failure) this.oracle.witness(act.stage, act.job.attempt, 'work');
    return result;
  }

  private async probe(act: ActOf<'probe'>, signal: AbortSignal) {
    const { stage } = act;
    if (!(await this.exits(`probe ${stage}`, signal))) return undefined;
    if (this.script(stage).blindProbe) return { found: 'unknown', message: 'Its probe exited 1.' } as const;
    const outputs = this.effects.get(stage);
    if (outputs) return { outputs };
    this.oracle.effectNotFound(stage);
    return { found: 'nothing' } as const;
  }

  private async check(act: ActOf<'check'>, files: FakeFiles, signal: AbortSignal) {
    const { stage, job, first } = act;
    if (job.command.script === SUITE.script) return this.runSuite(act, files, signal);
    const [{ id: criterion }] = act.criteria;
    const { from, writes: wants } = this.script(stage).criteria[criterion];
    const writes = wants && this.oracle.definitions.at(stage).workspace !== 'read';
    const report = `${stage}/${criterion}.report`;
    const found = files.now;
    if (writes) files.write(report, 'half');
    if (!(await this.exits(`check ${stage}`, signal))) return undefined;
    if (writes) files.write(report, `attempt ${job.attempt}`);
    const failed = first || job.attempt < from;
    if (first) this.oracle.failedFirst.add(`${stage} ${criterion}`);
    if (!failed && !job.heading) this.oracle.witness(stage, job.attempt, criterion);
    if (!failed && !job.heading) this.oracle.proven.gatePassed(job, criterion, found);
    const finding = failed ? { verdict: 'failed', message: 'The check exited 1.' } : { verdict: 'passed' };
    return { findings: [[criterion, finding]], didNotRun: false };
  }

  private async recheck(act: ActOf<'check'>, files: FakeFiles, clean: boolean, signal: AbortSignal) {
    const { oracle, machine } = this;
    const { stage, job, criteria } = act;
    const [{ id }] = criteria;
    await machine.turn(`start of recheck ${stage}`);
    machine.trace.push(`   recheck ${stage} ${id}${clean ? ', clean' : ''}`);
    // A second try meets what the first wrote.
    if (!clean && act.retry.attempts === 1) oracle.results.checkSound(stage, files);
    const found = files.now;
    const writes = oracle.hasFiles && this.script(stage).criteria[id].writes;
    if (writes) files.write(`${stage}/${id}.report`, 'half');
    if (!(await this.exits(`recheck ${stage}`, signal))) return undefined;
    if (writes) files.write(`${stage}/${id}.report`, `again at ${machine.time}`);
    const failed = oracle.proven.isBroken(id, found);
    if (!failed) oracle.proven.passed(job, found, clean);
    const finding = () =>
      failed ? { verdict: 'failed', message: 'The check exited 1.' } : { verdict: 'passed' };
    return { findings: criteria.map((each) => [each.id, finding()]), didNotRun: false };
  }

  private async runSuite(act: ActOf<'check'>, files: FakeFiles, signal: AbortSignal) {
    const { stage, job, first } = act;
    const checked = checkProject(act, files.now);
    if (!(await this.exits(`check ${stage}`, signal))) return undefined;
    if (first && job.heading) this.oracle.guarded.didList(act, files.now);
    for (const [id, { verdict }] of job.heading ? [] : checked.findings) {
      if (first && verdict === 'failed') this.oracle.failedFirst.add(`${stage} ${id}`);
      if (!first && verdict === 'passed') this.oracle.witness(stage, job.attempt, id);
    }
    return checked;
  }

  private async judge({ stage, job, criteria }: ActOf<'judge'>, signal: AbortSignal) {
    if (!(await this.exits(`judge ${stage}`, signal))) return {};
    const findings = criteria.map(({ id }) => {
      this.oracle.witness(stage, job.attempt, id);
      const passes = id !== 'checks' || this.script(stage).consents;
      return [id, { verdict: passes ? 'passed' : 'failed', message: 'As I see it.' }];
    });
    return { findings };
  }

  private async command<T>(
    act: ActOf<'work' | 'probe' | 'check' | 'judge'>,
    files: FakeFiles,
    body: () => Promise<T>,
  ) {
    const { type, stage, job } = act;
    const { oracle, machine } = this;

    oracle.crowd.enter(job, files);
    try {
      await machine.turn(`start of ${type} ${stage}`);
      const command = `${type} ${stage} ${job.attempt}${job.heading ? `: ${job.heading}` : ''}`;
      this.commands.push(command);
      machine.trace.push(`   ${command}`);
      oracle.commandStarted(job);
      oracle.guarded.starting(act, files);
      // A probe comes before any restore.
      if (type !== 'probe') oracle.results.checkSound(stage, files, job.heading?.startsWith('On the code'));
      return await body();
    } finally {
      oracle.crowd.leave(job);
    }
  }
}
