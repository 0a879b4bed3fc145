// A scratch project whose stages can leave a trace, and be held, outside the checkpointed files.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { startPawl, until } from './pawl';
import { folder, repository, Scratch } from './scratch';

// `trace TEXT` notes that something ran. `hold NAME` waits there until the test releases it.
const TOOLS = {
  'bin/trace': '#!/bin/sh\necho "$*" >> "$OUT/trace"\n',
  'bin/hold':
    '#!/bin/sh\necho $$ > "$OUT/$1.new"; mv "$OUT/$1.new" "$OUT/$1.held"\n' +
    'while [ -d "$OUT" ] && [ ! -e "$OUT/$1.released" ]; do sleep 0.02; done\n',
};

export class Project extends Scratch {
  constructor(
    dir,
    readonly out = folder(TOOLS).executable('bin/trace', 'bin/hold'),
  ) {
    super(dir);
    this.env = { OUT: out.dir, PATH: `${out.path('bin')}${delimiter}${process.env.PATH}` };
  }

  start(...args) {
    return startPawl(this, args, this.env);
  }

  pawl(...args) {
    return this.start(...args).done;
  }

  /** Runs a command with --json, checks its exit code, and gives what it printed. */
  async json(code, ...args) {
    const result = await this.pawl(...args, '--json');
    assert.equal(result.code, code, result.all);
    return result.json;
  }

  get trace() {
    return this.out.has('trace') ? this.out.read('trace').trimEnd().split('\n') : [];
  }

  /** Waits until a stage is at `hold NAME`, and gives that process's id. */
  async held(name) {
    await until(() => this.out.has(`${name}.held`), `a stage to reach "${name}"`);
    return Number(this.out.read(`${name}.held`));
  }

  release(name) {
    this.out.write({ [`${name}.released`]: '' });
  }

  /** Runs a command until a stage is at `hold NAME`, kills it, and lets later visits pass. */
  async killAt(name, ...args) {
    const { child, done } = this.start(...args);
    const pid = await this.held(name);
    child.kill('SIGKILL');
    await done;
    await until(() => !isAlive(pid), 'the work to be ended');
    // Nothing is edited "after the run stopped" until the clean-up has noted when that was.
    const { dir } = await this.json(0, 'status');
    await until(() => !new Scratch(dir).has('processes'), 'the clean-up to end');
    await until(() => readFileSync(`${dir}/active`, 'utf8') !== '', 'the time of the stop');
    this.release(name);
  }
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export function project(pipeline, files = {}) {
  return new Project(repository({ 'pipeline.yaml': pipeline, ...files }).dir);
}

/** The same, outside any repository. */
export function plainProject(pipeline, files = {}) {
  return new Project(folder({ 'pipeline.yaml': pipeline, ...files }).dir);
}

/** A copy of one of the examples, committed. */
export function example(name) {
  const scratch = repository();
  cpSync(join(__dirname, '..', '..', 'examples', name), scratch.dir, { recursive: true });
  return new Project(scratch.commit('Add the example').dir);
}

/** Each stage's status, by its path. */
export function statuses(run) {
  return Object.fromEntries(run.stages.map(({ id, status }) => [id, status]));
}
