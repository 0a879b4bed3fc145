// Temporal, a git remote, three workers and a place for owners, each on a host of its own.
import { join } from 'node:path';
import { fromConda } from '../support/conda';
import { bareRepository } from '../support/git-server';
import { CLI, until } from '../support/pawl';
import { folder } from '../support/scratch';
import { Network } from './network';
import { QUEUE } from './pipeline';

const NOTE_PUSHES =
  '#!/bin/sh\nwhile read old new ref; do echo "$(date +%s%3N) $old $new $ref"; done >> pushes\n';

/** A program that can be killed and started again, with the same folder. */
class Service {
  readonly home = folder();
  process;

  constructor(
    private readonly cluster,
    readonly host,
    private readonly command,
    private readonly ready: RegExp,
  ) {}

  async start() {
    const { host, home, cluster } = this;
    const started = cluster.start(host, this.command, home, { HOME: home.dir, WORKER: host.label });
    const { child, output } = started;
    const said = () => output.stdout + output.stderr;
    this.process = started;
    // A worker waits for Temporal, which another fault may have taken away.
    await until(() => child.exitCode !== null || this.ready.test(said()), `${host.label} to start`, 180_000);
    if (child.exitCode !== null) throw new Error(`${host.label} did not start: ${said()}`);
  }

  async kill() {
    const { child } = this.process;
    const exited = new Promise((resolve) => child.once('exit', resolve));
    if (!child.kill('SIGKILL')) throw new Error(`${this.host.label} had ended by itself.`);
    await exited;
  }
}

export class Cluster {
  readonly out = folder();
  readonly bare = bareRepository()
    .write({ 'hooks/post-receive': NOTE_PUSHES })
    .executable('hooks/post-receive');
  /** All that was said and done since the run began, for a failure's transcript. */
  log = [];
  private readonly network = new Network();
  owner;
  temporal;
  remote;
  workers;

  async open() {
    const { network, bare } = this;
    const [temporal, remote] = [network.addHost('temporal'), network.addHost('remote')];
    const server = [join(fromConda('temporal'), 'bin', 'temporal'), 'server', 'start-dev', '--headless'];
    // Its parts call each other on loopback, so it listens on both of its host's addresses.
    const where = ['--ip', '0.0.0.0', '--db-filename', 'db', '--log-level', 'never'];
    const daemon = ['git', 'daemon', '--verbose', '--reuseaddr', '--export-all', '--enable=receive-pack'];
    const worker = [process.execPath, CLI, 'worker', '--queue', QUEUE];
    this.owner = network.addHost('owner');
    this.temporal = new Service(this, temporal, [...server, ...where], /Temporal Server:/);
    this.remote = new Service(this, remote, [...daemon, `--listen=${remote.address}`, bare.dir], /Ready/);
    this.workers = [1, 2, 3].map(
      (n) => new Service(this, network.addHost(`worker${n}`), worker, /^Worker /m),
    );
    await Promise.all([this.temporal, this.remote, ...this.workers].map((service) => service.start()));
  }

  close() {
    this.network.remove();
  }

  /** It gets few of this process's variables, since one may name a proxy. */
  start(host, command, scratch, env) {
    const { PATH, GIT_CONFIG_GLOBAL, GIT_CONFIG_NOSYSTEM } = process.env;
    const started = host.start(command, scratch, {
      PATH,
      GIT_CONFIG_GLOBAL,
      GIT_CONFIG_NOSYSTEM,
      OUT: this.out.dir,
      TEMPORAL_ADDRESS: `${this.temporal.host.address}:7233`,
      PAWL_REMOTE: `git://${this.remote.host.address}${this.bare.dir}`,
      ...env,
    });
    if (host !== this.remote.host)
      for (const stream of [started.child.stdout, started.child.stderr])
        stream.on('data', (text) => this.note(host.label, text.trimEnd()));
    return started;
  }

  note(who, text) {
    this.log.push({ time: Date.now(), who, text });
  }

  /** The pushes that the remote has taken for the run's work. Only a worker moves a session's ref. */
  pushes(run) {
    const lines = this.bare.has('pushes') ? this.bare.read('pushes').split('\n') : [];
    return lines.flatMap((line) => {
      const [, time, from, to, name] =
        new RegExp(`^(\\d+) (\\w+) (\\w+) refs/pawl/work/${run}/(.+)`).exec(line) ?? [];
      const change = /^0+$/.test(from) ? 'made' : /^0+$/.test(to) ? 'removed' : 'moved';
      return name ? [{ time: Number(time), name, change }] : [];
    });
  }
}
