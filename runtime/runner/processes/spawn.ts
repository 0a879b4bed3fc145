// One command, from its spawn until it has exited or its whole tree has been ended.

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { Pipe } from '../../system/pipes';
import { OWN_SESSION, processes } from '../../system/processes';
import { startable } from '../../system/shells';
import { after, sleep } from '../../system/timers';
import { type Container, stopContainer } from '../container/clean-up';
import type { WorkTraces } from './descent';
import { layered } from './environment';
import type { Exit } from './exit';
import type { PidFile } from './pid-file';
import { endTrees, marker, type ProcessTree } from './process-tree';
import { explainStartFailure, type SpawnRequest } from './start-failure';

export interface Supervision {
  timeoutMs: number | null;
  signal: AbortSignal;
  /** Gets standard output and standard error, in the order written. If it throws, the launch fails with that. */
  onOutput(chunk: Buffer): void;
  /** Its standard input, which is otherwise empty. */
  input?: string;
  /** Is handed its standard input and output. Only standard error then goes to `onOutput`. */
  talk?(streams: Streams): void;
  /** The container that the command makes, which must not outlive it. */
  container?: Container;
}

export interface Streams {
  stdin: Writable;
  stdout: Readable;
}

interface SpawnResources {
  token: string;
  pipe: Pipe;
  pidFile: PidFile;
  traces?: WorkTraces;
}

/** How long a filter such as `> >(tee log)` gets to pass on the last of an exited command's output. */
const LINGER_MS = 100;
const DRAIN_MS = 1000;

const OWNER_START = processes.startOf(process.pid);

export async function spawnAndWait(
  invocation: SpawnRequest,
  supervision: Supervision,
  { token, pipe, pidFile, traces }: SpawnResources,
): Promise<Exit> {
  // If the owner dies during the spawn, the marker alone leads to the tree.
  pidFile.note({ token, pid: 0, start: OWNER_START });
  try {
    const { cwd } = invocation;
    const { input, talk } = supervision;
    let child: ChildProcess;
    try {
      const { argv, env } = startable(invocation, cwd);
      const marked = layered(env, { PWD: cwd });
      marked[marker(token)] = '1';
      if (traces) marked[traces.variable] = '1';
      child = spawn(argv[0] ?? '', argv.slice(1), {
        ...OWN_SESSION,
        cwd,
        env: marked,
        stdio: [
          input === undefined && !talk ? 'ignore' : 'pipe',
          talk ? 'pipe' : pipe.stdio,
          pipe.stdio,
          ...(traces?.stdio ?? []),
        ],
      });
      if (child.pid === undefined) throw (await once(child, 'error'))[0];
    } catch (error) {
      return { kind: 'not-started', message: explainStartFailure(error, invocation) };
    }
    // One that ends without reading it says why by its exit.
    child.stdin?.on('error', () => {});
    if (talk && child.stdin && child.stdout) talk({ stdin: child.stdin, stdout: child.stdout });
    else child.stdin?.end(input);
    const tree = { token, pid: child.pid, start: processes.startOf(child.pid) };
    return await supervise(child, tree, supervision, { pipe, pidFile, traces });
  } finally {
    pidFile.remove(token);
  }
}

async function supervise(
  child: ChildProcess,
  tree: ProcessTree,
  { timeoutMs, signal, onOutput, container, talk }: Supervision,
  { pipe, pidFile, traces }: Omit<SpawnResources, 'token'>,
): Promise<Exit> {
  let settle: (exit: Exit) => void;
  const outcome = new Promise<Exit>((resolve) => {
    settle = resolve;
  });
  const cancel = (): void => settle({ kind: 'cancelled' });
  const failures: unknown[] = [];
  const guarded = (write: () => void): void => {
    try {
      if (failures.length === 0) write();
    } catch (error) {
      failures.push(error);
      cancel();
    }
  };

  guarded(() => pidFile.note(tree));
  guarded(() => traces?.note(tree));
  pipe.listen(child, (chunk) => guarded(() => onOutput(chunk)));
  child.on('exit', (code, killedBy) =>
    settle(killedBy ? { kind: 'signalled', signal: killedBy } : { kind: 'exited', code: code ?? 1 }),
  );
  signal.addEventListener('abort', cancel);
  const disarm = timeoutMs === null ? undefined : after(timeoutMs, () => settle({ kind: 'timed-out' }));
  const exit = await outcome;
  disarm?.();
  signal.removeEventListener('abort', cancel);

  const cutShort = exit.kind === 'timed-out' || exit.kind === 'cancelled';
  if (cutShort && container) await stopContainer(container);
  // An agent's tools must not work on once it has gone.
  if (cutShort || talk) await endTrees([tree], 'fresh');
  if (talk && child.stdout) await drain(child.stdout);
  const lingerUntil = performance.now() + LINGER_MS;
  while (!pipe.flush() && performance.now() < lingerUntil) await sleep(2);
  if (failures.length > 0 && !cutShort) await endTrees([tree], 'fresh');
  await collect(child);
  if (failures.length > 0) throw failures[0];
  return exit;
}

/** Lets the reader have what is left, but waits for no process that got away with the pipe. */
async function drain(stream: Readable): Promise<void> {
  for (let waited = 0; !stream.closed && waited < DRAIN_MS; waited += 5) await sleep(5);
  stream.destroy();
}

/** Waits for Node to reap an ended leader. One that belongs to another user could not be ended, and is let go. */
async function collect(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (processes.isRunning(child.pid)) child.unref();
  else await once(child, 'exit');
}
