// One run of a scenario, driven through the real command line, and what must hold of it after every command.
import assert from 'node:assert/strict';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { catalog, readRun } from '../../runtime/reading/runs';
import { locateStore } from '../../runtime/store/find-store';
import { until } from '../support/pawl';
import { project } from '../support/project';
import type { Scenario } from './scenarios';
import { killWithWatchdog, processesOf } from './victims';

const HANG_MS = 50_000;

export interface Kill {
  afterMs: number;
  watchdog: boolean;
}

export class Trial {
  readonly project;
  /** The run as the last command left it, once it exists. */
  run;
  /** Whether a watchdog was killed, and no later command is known to have cleaned up in its place. */
  orphaned = false;
  /** Each command and what it printed, to explain a failure. */
  readonly transcript: string[] = [];

  constructor(
    private readonly scenario: Scenario,
    private readonly service,
  ) {
    this.project = project(scenario.pipeline, scenario.files);
    this.project.env.SERVICE_PORT = service.port;
  }

  get passed() {
    return (this.run?.stages ?? []).filter(({ status }) => status === 'passed').map(({ id }) => id);
  }

  /** What a person who knows the truth would type to move the run on. */
  onward() {
    if (!this.run) return ['run'];
    const [request] = this.run.waiting;
    if (!request) return ['resume'];
    const effect = request.step ?? request.stage;
    assert.ok(
      request.kind === 'in-doubt' && this.scenario.unprobed.includes(effect),
      `It asks: ${request.message}`,
    );
    return ['resolve', '--request', request.id, this.traced('effect').includes(effect) ? '--done' : '--redo'];
  }

  rewind(stage) {
    return ['rewind', '--before', stage];
  }

  /** Says whether the kill hit a live process, and whether a watchdog died with it. */
  async command(args, kill?: Kill) {
    const [passed, worked] = [this.passed, this.traced('work').length];
    const { child, done } = this.project.start(...args);
    let watchdog = false;
    const timer = setTimeout(() => {
      if (kill?.watchdog) watchdog = killWithWatchdog(this.project, child);
      else child.kill('SIGKILL');
    }, kill?.afterMs ?? HANG_MS);
    const { code, signal, all } = await done;
    clearTimeout(timer);
    const killed = kill !== undefined && signal === 'SIGKILL';
    this.transcript.push(
      `$ pawl ${args.join(' ')}\n${all}[${killed ? JSON.stringify(kill) : (signal ?? code)}]`,
    );
    assert.ok(killed || code === 0 || code === 3, 'The command failed, was refused or hung');

    const [entry, ...others] = catalog(locateStore(this.project.dir));
    assert.ok(entry || (!this.run && all === ''), 'The run is lost');
    assert.deepEqual(others, [], 'There is a second run');
    this.run = entry && readRun(entry.dir);
    const repeated = this.traced('work')
      .slice(worked)
      .filter((stage) => passed.includes(stage));
    assert.deepEqual(repeated, [], 'A stage that had passed ran again');
    if (args[0] !== 'rewind') {
      const announced = [...all.matchAll(/^\[(\S+)\] passed/gm)].map(([, stage]) => stage);
      const lost = [...passed, ...announced].filter((stage) => !this.passed.includes(stage));
      assert.deepEqual(lost, [], 'A pass was lost');
    }
    this.orphaned = watchdog || (this.orphaned && killed);
    return { killed, watchdog: killed && watchdog };
  }

  async expectNoSurvivor() {
    await until(() => processesOf(this.project).length === 0).catch(() =>
      assert.fail(`Survivors: ${JSON.stringify(processesOf(this.project))}`),
    );
  }

  /** All that must be the same however often the run was killed. */
  async result() {
    await this.expectNoSurvivor();
    assert.deepEqual(
      this.traced('effect').sort(),
      this.scenario.effects.toSorted(),
      'An effect did not happen once',
    );
    assert.equal(this.service.charges.length, 1, 'There was not one charge');
    const { status, outputs, stages } = this.run;
    return {
      status,
      outputs,
      stages: stages.map(({ id, status, attempts, outputs }) => ({ id, status, attempts, outputs })),
      files: this.files(),
      commits: this.commits(),
      worktrees: this.project.git('worktree', 'list').split('\n').length,
    };
  }

  private traced(kind) {
    return this.project.trace
      .filter((line) => line.startsWith(`${kind} `))
      .map((line) => line.slice(kind.length + 1));
  }

  /** In no order, since parallel stages land in any. */
  private commits() {
    const { branch } = this.run;
    return (
      branch && [
        ...this.project.git('log', '--format=%s', branch).split('\n').sort(),
        this.project.git('rev-parse', `${branch}^{tree}`),
      ]
    );
  }

  private files() {
    const names = readdirSync(this.project.dir, { recursive: true }).filter(
      (name) => !/^\.git(\/|$)/.test(name),
    );
    return Object.fromEntries(
      names.map((name) => {
        const path = this.project.path(name);
        const stats = lstatSync(path);
        if (stats.isDirectory()) return [name, 'folder'];
        return [name, [stats.mode, stats.isSymbolicLink() ? readlinkSync(path) : readFileSync(path, 'utf8')]];
      }),
    );
  }
}
