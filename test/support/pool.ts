// Temporal's real server, a git remote and workers, all on loopback. A worker shares no folder with a run's owner,
// but for the project's `$OUT`, through which a test watches and holds the work.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fromConda } from './conda';
import { gitDaemon } from './git-server';
import { CLI, startProgram, until } from './pawl';
import { folder } from './scratch';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export class TemporalServer {
  readonly data = folder();
  port;
  process;

  get address() {
    return `127.0.0.1:${this.port}`;
  }

  /** After `kill`, it comes back on the same port with the same database. */
  async start() {
    const program = join(fromConda('temporal'), 'bin', 'temporal');
    const env = { ...process.env, XDG_CONFIG_HOME: this.data.dir };
    const isFirst = this.port === undefined;
    // Another test may take the port before the server does.
    for (let tries = 1; ; tries++) {
      if (isFirst) this.port = await freePort();
      const where = ['--ip', '127.0.0.1', '--port', String(this.port), '--db-filename', this.data.path('db')];
      const started = startProgram(
        program,
        ['server', 'start-dev', '--headless', '--log-level', 'error', ...where],
        this.data,
        env,
      );
      this.process = started;
      await until(
        () => started.child.exitCode !== null || started.output.stdout.includes('Temporal Server:'),
        'Temporal',
      );
      if (started.child.exitCode === null) return this;
      if (tries === 3) throw new Error(`Temporal did not start: ${(await started.done).all}`);
    }
  }

  async kill() {
    this.process?.child.kill('SIGKILL');
    await this.process?.done;
  }

  /** The bytes of its database and of that's write-ahead log. */
  database() {
    const files = readdirSync(this.data.dir).filter((name) => name.startsWith('db'));
    return Buffer.concat(files.map((name) => readFileSync(this.data.path(name))));
  }
}

export class Pool {
  readonly temporal = new TemporalServer();
  readonly workers = [];
  remote;
  private queues = 0;

  async start() {
    [this.remote] = await Promise.all([gitDaemon(), this.temporal.start()]);
    return this;
  }

  get env() {
    return {
      TEMPORAL_ADDRESS: this.temporal.address,
      XDG_CONFIG_HOME: this.temporal.data.dir,
      PAWL_REMOTE: this.remote.url,
    };
  }

  /** One that no earlier test has left anything in. */
  newQueue() {
    return `queue-${++this.queues}`;
  }

  /** Has the project's commands use the pool. */
  connect(project) {
    Object.assign(project.env, this.env);
    return project;
  }

  /**
   * Resolves once it takes work. Its commands have its `label` as `$WORKER`. `wrapper` is a program to start it
   * under, with its arguments.
   */
  async startWorker(project, queue, { jobs = 1, env = {}, wrapper = [], home = folder() } = {}) {
    const { OUT, PATH } = project.env;
    const own = { ...process.env, OUT, PATH, ...this.env, XDG_STATE_HOME: home.path('state'), ...env };
    const label = `worker-${this.workers.length + 1}`;
    const [program, ...args] = [
      ...wrapper,
      process.execPath,
      CLI,
      'worker',
      '--queue',
      queue,
      '--jobs',
      String(jobs),
    ];
    const worker = { ...startProgram(program, args, home, { ...own, WORKER: label }), home, label, name: '' };
    this.workers.push(worker);
    await until(
      () => worker.child.exitCode !== null || /^Worker /m.test(worker.output.stdout),
      'a worker to start',
    );
    if (worker.child.exitCode !== null)
      throw new Error(`The worker did not start: ${(await worker.done).all}`);
    worker.name = /^Worker (\S+)/m.exec(worker.output.stdout)[1];
    return worker;
  }

  async stopWorkers() {
    for (const { child } of this.workers) child.kill('SIGKILL');
    await Promise.all(this.workers.splice(0).map(({ done }) => done));
  }

  async stop() {
    await this.stopWorkers();
    await this.temporal.kill();
  }
}

/** A pool for the tests of one `describe`, with no worker left between them. */
export function usePool() {
  const pool = new Pool();
  before(() => pool.start());
  afterEach(async () => {
    pool.remote.mode = 'up';
    await pool.stopWorkers();
  });
  after(() => pool.stop());
  return pool;
}
