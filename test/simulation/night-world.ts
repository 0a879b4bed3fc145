// The simulated world with agents in it, which may meet a limit before their work or after it.
import type { ActOf } from '../../runtime/core/actions';
import { withTree } from '../../runtime/runner/runner';
import type { FakeFiles } from './files';
import type { NightOracle } from './night-oracle';
import { Work } from './work';
import { FakeWorld } from './world';

const AT_LIMIT = 'It is at its limit.';

export class NightWorld extends FakeWorld {
  night: NightOracle;
  private limitsLeft = this.machine.random.below(8);

  override forOwner(state) {
    const world = super.forOwner(state);
    const sleep = async (ms: number, signal: AbortSignal) => {
      await this.machine.turn('sleep');
      if (!signal.aborted) this.night.passTime(() => (this.machine.time += ms));
    };
    return { ...world, sleep };
  }

  override runner(files: FakeFiles, clean = false) {
    const runner = super.runner(files, clean);
    return {
      ...runner,
      work: (act, start, answer) => {
        this.night.working(act.job, act.job.feedback);
        return runner.work(act, start, answer);
      },
      prompt: async (act, { signal }, answer, listener) => {
        const work = { ...act, job: act.turn.job, written: null };
        const result = await this.command(work, files, () =>
          this.prompt(work, files, signal, answer, listener),
        );
        return withTree(runner, result);
      },
      judge: async (act, start) => {
        if (act.agent.name === 'judge') return runner.judge(act, start);
        const judge = () => this.judgeOrLimit(act, files, start.signal);
        const { crowd } = this.oracle;
        return withTree(
          runner,
          await (act.job.recheck ? crowd.recheck(files, judge) : this.command(act, files, judge)),
        );
      },
    };
  }

  private async prompt(act, files: FakeFiles, signal: AbortSignal, answer, listener) {
    const { stage, job, turn } = act;
    const converses = turn.agent.protocol === 'acp';
    this.night.prompted(job, turn);
    if (converses && !(await listener.opened(turn.conversation ?? `at ${this.machine.time}`)))
      return undefined;
    this.oracle.workStarted(job);
    const early = this.meetsLimit(stage, turn.agent.name);
    const result = early ? undefined : await new Work(this, act, files, signal, answer).run();
    if (result && converses && !turn.message.includes('seen to finish')) listener.toolFinished('work', false);
    const limit = early ?? (result && this.meetsLimit(stage, turn.agent.name));
    if (limit) return { failure: { kind: 'error', message: AT_LIMIT, limit } };
    if (result && !result.failure) this.oracle.witness(stage, job.attempt, 'work');
    return result;
  }

  private async judgeOrLimit(
    { stage, job, criteria, agent }: ActOf<'judge'>,
    files: FakeFiles,
    signal: AbortSignal,
  ) {
    if (!(await this.exits(`judge ${stage}`, signal))) return {};
    const limit = this.meetsLimit(stage, agent.name, job.recheck ? 0.7 : 0.2);
    const all = (finding) => criteria.map(({ id }) => [id, { ...finding }]);
    if (limit) return { findings: all({ verdict: 'error', message: AT_LIMIT }), limit };
    if (job.recheck) this.oracle.proven.passed(job, files.now, false);
    else this.oracle.proven.gatePassed(job, 'judged', files.now);
    if (!job.recheck) this.oracle.witness(stage, job.attempt, 'judged');
    return { findings: all({ verdict: 'passed' }) };
  }

  private meetsLimit(stage: string, agent: string, probability = 0.3) {
    const { random, time, trace } = this.machine;
    if (this.limitsLeft === 0 || !random.chance(probability)) return undefined;
    this.limitsLeft--;
    trace.push(`   ${agent} is at a limit in ${stage}`);
    return random.chance(0.4) ? { until: time + random.pick([30_000, 200_000]) } : {};
  }
}
