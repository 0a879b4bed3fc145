// The project of one trial, its disks, and the commands that are run and killed there.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { catalog, readRun } from '../../../runtime/reading/runs';
import { until } from '../../support/pawl';
import { Project } from '../../support/project';
import { folder } from '../../support/scratch';
import { Disk } from '../disk';
import { killEverything, killWithWatchdog, processesOf } from '../victims';
import { AGENT, filesOf, type Scenario, TOOLS } from './scenarios';

const HANG_MS = 90_000;

/** It comes `afterMs` after the command has written so many records, so that a busy machine does not move it. */
export interface Kill {
  records: number;
  afterMs: number;
  victim: 'owner' | 'watchdog too' | 'machine';
}

export class Site {
  readonly project;
  readonly disks: Disk[];
  /** All that was done and printed, to explain a failure. */
  readonly transcript: string[] = [];

  constructor(scenario: Scenario) {
    this.disks = Array.from({ length: scenario.disks ?? 0 }, () => new Disk());
    this.project = new Project(join((this.disks[0] ?? folder()).dir, 'project')).write(filesOf(scenario));
    this.project.out
      .write({ ...TOOLS, 'coder.json': JSON.stringify(AGENT) })
      .executable(...Object.keys(TOOLS));
    this.project.env.XDG_STATE_HOME = join((this.disks.at(-1) ?? folder()).dir, 'state');
    this.project.git('init', '-q');
    this.project.commit('First');
    for (const disk of this.disks) disk.sync();
  }

  get env() {
    return { ...process.env, ...this.project.env };
  }

  /** Newest first. */
  runs() {
    return catalog({ dir: this.project.path('.git/pawl'), home: null }).map(({ dir }) => readRun(dir));
  }

  run(id: string) {
    return this.runs().find((run) => run.id === id);
  }

  /** The words of each line of the trace that begins with `kind`. */
  traced(kind: string): string[][] {
    return this.project.trace
      .map((line) => line.split(' '))
      .flatMap(([first, ...rest]) => (first === kind ? [rest] : []));
  }

  records(id: string): string[] {
    const file = this.project.path('.git/pawl/runs', id, 'journal.jsonl');
    try {
      return readFileSync(file, 'utf8').split('\n').slice(0, -1);
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
      return [];
    }
  }

  /** `id` is the run whose records the kill counts. */
  async command(args: string[], id: string, kill?: Kill) {
    const due = this.records(id).length + (kill?.records ?? 0);
    const { child, done } = this.project.start(...args);
    const hang = setTimeout(() => child.kill('SIGKILL'), HANG_MS);
    const alive = () => child.exitCode === null && child.signalCode === null;
    let sent = false;
    if (kill) {
      while (alive() && this.records(id).length < due) await sleep(5);
      await Promise.race([sleep(kill.afterMs), done]);
      sent = alive();
      if (sent && kill.victim === 'owner') child.kill('SIGKILL');
      else if (sent && kill.victim === 'watchdog too') killWithWatchdog(this.project, child);
      else if (sent && child.kill('SIGSTOP')) killEverything(this.project);
    }
    const { code, signal, all } = await done;
    clearTimeout(hang);
    const killed = sent && signal === 'SIGKILL';
    this.transcript.push(
      `$ pawl ${args.join(' ')}\n${all}[${killed ? JSON.stringify(kill) : (signal ?? code)}]`,
    );
    assert.ok(killed || signal === null, 'The command hung');
    return { code, all, killed };
  }

  async cutPower(withNames: boolean) {
    await this.endProcesses();
    for (const disk of this.disks) disk.cutPower(withNames);
    this.transcript.push(`The power is cut${withNames ? ', just after ext4 has saved its names' : ''}.`);
  }

  async close() {
    await this.endProcesses();
    for (const disk of this.disks) disk.unmount();
  }

  private endProcesses() {
    return until(() => {
      killEverything(this.project);
      return processesOf(this.project).length === 0;
    });
  }
}
