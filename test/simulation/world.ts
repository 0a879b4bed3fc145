// Everything that acts can touch, in memory. It tells the oracle what really happened.
import type { Values } from '../../compiler/plan';
import type { Answer, World } from '../../runtime/acts/world';
import type { ActOf } from '../../runtime/core/actions';
import type { FakeFiles } from './files';
import type { Machine } from './machine';
import type { Oracle } from './oracle';
import type { Scenario, Script } from './scenario';
import { Work } from './work';

export class FakeWorld {
  /** The outside world: the effects that have happened, with what each gave. No crash or rewind undoes one. */
  readonly effects = new Map<string, Values>();
  /** Each command that has been started. */
  readonly commands: string[] = [];

  constructor(
    private readonly scenario: Scenario,
    readonly machine: Machine,
    readonly files: FakeFiles,
    readonly oracle: Oracle,
  ) {}

  /** What an owner is given. */
  forOwner(): World {
    return {
      files: this.scenario.plan.checkpoint.files === 'none' ? null : this.files,
      spared: new Set(),
      work: (act, signal, answer) => this.work(act, signal, answer),
      probe: (act, signal) => this.probe(act, signal),
      check: (act, signal) => this.check(act, signal),
      sleep: async (ms, signal) => {
        await this.machine.turn('sleep');
        if (!signal.aborted) this.machine.time += ms;
      },
    };
  }

  script(stage: string): Script {
    return this.scenario.scripts[stage];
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

  private async work(act: ActOf<'work'>, signal: AbortSignal, answer: Answer) {
    await this.start('work', act);
    this.oracle.workStarted(act.job);
    const result = await new Work(this, act, signal, answer).run();
    if (result && !result.failure) this.oracle.witness(act.stage, act.job.attempt, 'work');
    return result;
  }

  private async probe(act: ActOf<'probe'>, signal: AbortSignal) {
    const { stage } = act;
    await this.start('probe', act);
    if (!(await this.exits(`probe ${stage}`, signal))) return undefined;
    if (this.script(stage).blindProbe) return { found: 'unknown', message: 'Its probe exited 1.' } as const;
    const outputs = this.effects.get(stage);
    if (outputs) return { outputs };
    this.oracle.effectCleared(stage);
    return { found: 'nothing' } as const;
  }

  private async check(act: ActOf<'check'>, signal: AbortSignal) {
    const { stage, criterion, job } = act;
    const { from, writes } = this.script(stage).criteria[criterion];
    await this.start('check', act);
    const report = `reports/${stage}-${criterion}`;
    if (writes) this.files.write(report, 'half');
    if (!(await this.exits(`check ${stage}`, signal))) return undefined;
    if (writes) this.files.write(report, `attempt ${job.attempt}`);
    if (job.attempt < from) return { verdict: 'failed', message: 'The check exited 1.' } as const;
    this.oracle.witness(stage, job.attempt, criterion);
    return { verdict: 'passed' } as const;
  }

  private async start(kind: string, { stage, job }: ActOf<'work' | 'probe' | 'check'>): Promise<void> {
    await this.machine.turn(`start of ${kind} ${stage}`);
    const command = `${kind} ${stage} ${job.attempt}`;
    this.commands.push(command);
    this.machine.trace.push(`   ${command}`);
    this.oracle.commandStarted(job);
  }
}
