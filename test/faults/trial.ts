// One run of the pipeline under faults.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pick, seeded } from '../kills/random';
import { journalOf } from '../support/journal';
import { CLI, until } from '../support/pawl';
import { isAlive } from '../support/project';
import { folder } from '../support/scratch';
import { executionsOf, faultsProject } from './pipeline';
import { sessionsOf } from './sessions';

const HANG_MS = 180_000;
const RUNNING = 'a running command';

export class Trial {
  readonly project;
  readonly dir;
  /** Those that struck. */
  readonly faults = [];
  private readonly home = folder();
  private readonly random;
  /** What a fault has away now. */
  private readonly away = new Set();
  private process;
  private failure;

  constructor(
    readonly cluster,
    readonly id,
    private readonly seed,
  ) {
    this.random = seeded(seed);
    this.project = faultsProject((1 + this.random() * 1.5).toFixed(1));
    this.dir = this.project.path('.git/pawl/runs', id);
  }

  get events() {
    return existsSync(`${this.dir}/journal.jsonl`) ? journalOf(this.dir) : [];
  }

  get executions() {
    return executionsOf(this.cluster.out, this.id);
  }

  readonly owner = {
    start: () => {
      const command = this.events.length > 0 ? ['resume', this.id] : ['run', '--id', this.id];
      const { cluster, project, home } = this;
      this.process = cluster.start(cluster.owner, [process.execPath, CLI, ...command], project, {
        HOME: home.dir,
      });
    },
    kill: () => {
      this.process.child.kill('SIGKILL');
      return this.process.done;
    },
  };

  /**
   * Each fault is due a random time after a random one of the run's `length` events, so that they spread over the run
   * on a machine of any speed. One that the run's end forestalls does not strike.
   */
  async run(faults, length) {
    const { random } = this;
    this.cluster.log = [];
    this.owner.start();
    const strikes = faults.map((fault, i) =>
      this.strikeAfter(Math.floor(random() * length), fault, seeded(`${this.seed} ${i}`)).catch((error) => {
        this.failure ??= error;
      }),
    );
    for (let [seen, since] = [0, Date.now()]; !this.isOver; await sleep(500)) {
      const count = this.events.length;
      if (count > seen || this.away.size > 0) [seen, since] = [count, Date.now()];
      if (Date.now() - since > HANG_MS) this.failure ??= new Error('The run hangs.');
    }
    await Promise.all(strikes);
    if (this.failure) throw this.failure;
    const { code, all } = await this.process.done;
    assert.equal(code, 0, 'The run did not pass.');
    // As a person would, whose run ended while the remote was away.
    if (!all.includes('the next resume here')) return;
    this.owner.start();
    assert.equal((await this.process.done).code, 0, 'The last resume failed.');
  }

  transcript() {
    const { cluster, id } = this;
    const lines = [
      ...cluster.log,
      ...this.events.map(({ time, plan, coverage, ...event }) => ({
        time,
        who: 'journal',
        text: JSON.stringify(event),
      })),
      ...this.executions.map(({ start, ...rest }) => ({
        time: start,
        who: 'execution',
        text: JSON.stringify(rest),
      })),
      ...cluster.pushes(id).map(({ time, name, change }) => ({ time, who: change, text: name })),
    ].sort((a, b) => a.time - b.time);
    return lines
      .map(({ time, who, text }) => `${((time - lines[0].time) / 1000).toFixed(1)} ${who}: ${text}`)
      .join('\n');
  }

  private get isOver() {
    const { exitCode, signalCode } = this.process.child;
    return this.failure !== undefined || (!this.away.has(this.owner) && (exitCode ?? signalCode) !== null);
  }

  private async strikeAfter(events, { name, target, needsCommand, strike }, random) {
    const { cluster, away } = this;
    while (!this.isOver && this.events.length < events) await sleep(200);
    // Most of a run's time is spent around its commands, so half of the faults wait for one.
    const wantsCommand = needsCommand || random() < 0.5;
    await sleep(random() * 1500);
    while (wantsCommand && !this.isOver && this.inFlight(cluster.workers) !== RUNNING) await sleep(200);
    await sleep(random() * 400);
    const all = { worker: cluster.workers, owner: [this.owner] }[target] ?? [cluster[target]];
    while (!this.isOver && all.every((each) => away.has(each))) await sleep(random() * 4000);
    if (this.isOver) return;
    const free = all.filter((each) => !away.has(each));
    const inFlight = (service) => this.inFlight(target === 'worker' ? [service] : cluster.workers);
    const isWanted = (hit) => (wantsCommand ? hit === RUNNING : hit !== 'nothing');
    const busy = free.filter((service) => isWanted(inFlight(service)));
    const service = pick(random, busy.length > 0 ? busy : free);
    const fault = {
      name,
      target,
      pid: service.process?.child.pid,
      hit: inFlight(service),
      from: Date.now(),
      to: Infinity,
    };
    const say = (text) => cluster.note('FAULT', `${name}, ${service.host?.label ?? target}: ${text}`);
    this.faults.push(fault);
    away.add(service);
    say(`hits ${fault.hit}`);
    const isLost = () =>
      sessionsOf(this.events).some(({ pid, lost }) => pid === fault.pid && lost > fault.from);
    const lost = (mostMs) => until(isLost, 'a loss', mostMs).catch(() => {});
    await strike({ service, cluster, random, say, lost });
    say('over');
    fault.to = Date.now();
    away.delete(service);
  }

  private inFlight(workers) {
    const isRunning = ({ worker, pid, end }) =>
      !end && workers.some(({ host }) => host.label === worker) && isAlive(pid);
    if (this.executions.some(isRunning)) return RUNNING;
    const isHeld = ({ pid, over }) => !over && workers.some(({ process }) => process.child.pid === pid);
    return sessionsOf(this.events).some(isHeld) ? 'a stage between commands' : 'nothing';
  }
}
