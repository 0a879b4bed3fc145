// One project's life under kills: a person works beside its runs, rewinds and forks them, and removes them in the end.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastActive } from '../../../runtime/runner/processes/heartbeat';
import { until } from '../../support/pawl';
import { pick } from '../random';
import type { Tally } from '../tally';
import { processesOf } from '../victims';
import { Oracle } from './oracle';
import { Person } from './person';
import type { Scenario } from './scenarios';
import type { Kill, Site } from './site';

const MOST_COMMANDS = 150;
const REWINDS = 2;
/** About as many as a rewind or a fork writes, and as a stage or two do. */
const RECORDS = { short: 2, long: 9 };

export class Trial {
  private readonly oracle: Oracle;
  private readonly person: Person;
  /** Whether a watchdog was killed, and no later command is known to have cleaned up in its place. */
  private orphaned = false;
  /** How long the latest `gc` took, and a command that does nothing. */
  private gcMs = 0;
  private startMs = 0;

  constructor(
    private readonly scenario: Scenario,
    private readonly site: Site,
    private readonly random: () => number,
    private readonly tally: Tally,
    /** The tally's count at which kills end. */
    private readonly limit: number,
  ) {
    this.oracle = new Oracle(site);
    this.person = new Person(site, this.oracle, random);
  }

  async live() {
    const { site, scenario } = this;
    this.startMs = await timed(() => site.command(['--version'], 'first'));
    await this.finish('first', scenario.forks ? 0 : REWINDS);
    for (let forks = 1; scenario.forks && (forks === 1 || this.killing); forks++)
      await this.fork(`fork${forks}`);
    this.oracle.check();
    await this.noProcess();
    for (const { id } of site.runs()) {
      const { code } = await site.command(['gc', '--remove', id], id);
      assert.equal(code, 0, `Run ${id} cannot be removed`);
    }
    assert.deepEqual(site.runs(), []);
    this.oracle.checkNoLitter();
    this.oracle.check();
  }

  private get killing() {
    return this.tally.kills < this.limit;
  }

  /** Drives a run until it has passed. */
  private async finish(id: string, rewinds: number) {
    const { site, random, person, oracle, scenario } = this;
    let asked: string[] | undefined;
    for (let commands = 0; commands < MOST_COMMANDS; commands++) {
      const run = site.run(id);
      const passed = (run?.stages ?? []).filter(({ status, parent }) => status === 'passed' && !parent);
      const rewinding = !asked && rewinds > 0 && passed.length > 0 && this.killing && random() < 0.2;
      if (!rewinding && !asked && run?.status === 'passed') return;
      if (rewinding) rewinds--;
      if (!asked && random() < 0.35) await this.workBetween(run);

      const start = ['run', '--id', id, ...(scenario.worktree ? ['--worktree'] : [])];
      const args =
        asked ??
        (rewinding ? ['rewind', id, '--before', pick(random, passed).id] : run ? person.onward(run) : start);
      // Where there are forks, they and `gc` are to get most of the kills.
      const spared = scenario.forks && random() < 0.7;
      const kill = spared ? undefined : this.killAmong(args[0] === 'rewind' ? RECORDS.short : RECORDS.long);
      const [{ code, all, killed }] = await Promise.all([
        this.command(args, id, kill),
        random() < 0.25 && this.workDuring(run),
        // Beside a run that has yet to pass, there is always another that `gc` must keep or may remove.
        scenario.forks && !scenario.disks && random() < 0.4 && this.collect(),
      ]);
      asked = code === 2 ? person.answer(args, all) : undefined;
      if (asked) this.tally.note('flag asked for', `${asked[0]} ${asked.at(-1)}`);
      assert.ok(killed || asked || code === 0 || code === 3, 'The run is stuck');
      assert.ok(site.run(id) || (!run && !all.includes(id)), 'The run is lost');
      if (!killed && !asked) oracle.checkResult(site.run(id));
      if (scenario.disks && (killed || (this.killing && random() < 0.5))) {
        if (!killed) this.tally.note('power cuts that hit no process', site.run(id).status);
        await site.cutPower(random() < 0.7);
      }
      oracle.check();
    }
    assert.fail('The run makes no progress');
  }

  /** Forks the oldest run, which `gc` may be removing at that very time. */
  private async fork(id: string) {
    const { site, random } = this;
    this.gcMs ||= await timed(() => this.collect(false));
    const runs = site.runs();
    const parent = runs.at(-1);
    const args = ['fork', parent.id, '--id', id, '--before', pick(random, this.scenario.stages).id];
    const forking = this.command(args, id, random() < 0.5 ? this.killAmong(1) : this.killWithin(this.gcMs));
    // A power cut ends every process, so there the two take turns.
    if (site.disks.length > 0) await forking.then(() => site.cutPower(random() < 0.7));
    const [{ code, killed }] = await Promise.all([forking, this.collect()]);
    if (site.disks.length > 0) await site.cutPower(random() < 0.7);
    const lostRace = code === 2 && !site.run(parent.id);
    if (lostRace) this.tally.note('forks refused', 'gc was first');
    assert.ok(killed || code === 0 || lostRace, 'The fork was refused');
    this.oracle.check();
    if (site.run(id)) await this.finish(id, 0);
  }

  private async collect(mayKill = true) {
    const kill = mayKill && this.gcMs > 0 ? this.killWithin(this.gcMs) : undefined;
    const { code, killed } = await this.command(['gc'], 'first', kill);
    assert.ok(killed || code === 0, 'gc failed');
  }

  private async command(args: string[], id: string, kill?: Kill) {
    const result = await this.site.command(args, id, kill);
    if (result.killed) {
      const last = [...(this.site.records(id).at(-1) ?? '').matchAll(/"type":"(\w+-[\w-]+)"/g)].at(-1)?.[1];
      const after = args[0] === 'gc' ? {} : { after: last ?? '(no record)' };
      this.tally.count({ command: args[0], victim: kill.victim, ...after });
      this.orphaned ||= kill.victim === 'watchdog too';
    } else if (args[0] !== 'gc' && result.code !== 2) this.orphaned = false;
    return result;
  }

  /** With no record, it meets the recovery from the kill before. */
  private killAmong(records: number): Kill | undefined {
    const { random } = this;
    if (random() < 0.15) return this.killWithin(this.startMs * 4);
    const afterMs = Math.round(this.startMs * 1.5 * random() ** 2);
    return this.kill(1 + Math.floor(random() * records), afterMs);
  }

  private killWithin(ms: number): Kill | undefined {
    return this.kill(0, Math.round(this.startMs + (ms - this.startMs) * this.random()));
  }

  private kill(records: number, afterMs: number): Kill | undefined {
    const victim = this.scenario.disks ? 'machine' : this.random() < 0.25 ? 'watchdog too' : 'owner';
    return this.killing ? { records, afterMs, victim } : undefined;
  }

  private async workBetween(run) {
    const { random, oracle } = this;
    if (!this.orphaned) await this.noProcess();
    // File times are coarser than the clock.
    await sleep(20);
    const waiting =
      run?.waiting[0]?.stage === 'review' ? oracle.filesOf(run.id, 'review')[0].folder : undefined;
    const folder = waiting && random() < 0.7 ? waiting : this.folderOf(run);
    // Soon after a stop that nothing saw, an edit is taken for the work's. One in a stage's worktree is merged.
    const inPlace = folder !== waiting && !this.orphaned && (!run || lastActive(run.dir) < Date.now() - 15);
    const commit = random() < 0.4;
    // An edit of the same file in both folders would rightly fail the merge.
    await this.person.work(folder, { inPlace, commit, tracked: folder === waiting ? 'remarks' : 'notes' });
    this.tally.note('person', `${commit ? 'commits' : 'edits'} between commands`);
  }

  private async workDuring(run) {
    // A power cut during the person's own git could break their repository.
    const [folder, commit] = [this.folderOf(run), this.random() < 0.4 && !this.scenario.disks];
    await sleep(this.startMs * 6 * this.random());
    await this.person.work(folder, { commit });
    this.tally.note('person', `${commit ? 'commits' : 'edits'} during a command`);
  }

  /** Their own folder, or the run's worktree once it has been seen to work there. */
  private folderOf(run) {
    const built = run && this.site.traced('wrote').some(([id]) => id === run.id) && existsSync(run.workspace);
    return built && this.random() < 0.7 ? run.workspace : this.site.project.dir;
  }

  private noProcess() {
    const { project } = this.site;
    return until(() => processesOf(project).length === 0).catch(() =>
      assert.fail(`Survivors: ${JSON.stringify(processesOf(project))}`),
    );
  }
}

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}
