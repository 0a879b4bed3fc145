// Where and how a run's commands are started.
import { resolve } from 'node:path';
import { formatDuration } from '../../compiler/values/duration';
import type { Invocation } from '../core/actions';
import type { AnswerCall } from '../owner/acts/world';
import type { Observer } from '../progress';
import type { Engine } from './container/find-engine';
import { layered } from './processes/environment';
import { describeExit, type Exit, type Launcher, type LaunchRequest } from './processes/launcher';
import type { MaskedLog } from './secrets/masked-log';
import type { Secrets } from './secrets/secrets';

export interface Site {
  launcher: Pick<Launcher, 'run'>;
  workspace: string;
  /** The workspace's place in each open worktree, by its id. */
  worktrees: Map<number, string>;
  /** What jobs in containers share. `linked` is where the links in a worktree lead. */
  containers: { runDir: string; linked: string[]; engine?: Engine };
  environment: Record<string, string>;
  secrets: Secrets;
  observer: Observer;
  /** Who answers each running work, by the token that only that work is given. */
  callers: Map<string, (call: Parameters<AnswerCall>[0]) => ReturnType<AnswerCall>>;
}

export interface Outcome {
  exit: Exit;
  /** The end of its output. */
  tail: string;
}

export interface Logged {
  /** Pawl's own variables for it. */
  variables: Record<string, string>;
  timeoutMs: number | null;
  /** It is closed when the command ends. */
  log: MaskedLog;
  talk?: LaunchRequest['talk'];
}

/** Runs a command, with its output masked and streamed to its log. */
export async function runLogged(
  { launcher, workspace, environment, secrets }: Site,
  invocation: Invocation,
  { variables, timeoutMs, log, talk }: Logged,
  signal: AbortSignal,
): Promise<Outcome> {
  const { command, env, cwd } = secrets.unseal({
    command: invocation.command,
    env: invocation.env,
    cwd: invocation.cwd,
  });
  let exit: Exit;
  let tail: string;
  try {
    exit = await launcher.run({
      command,
      cwd: resolve(workspace, cwd),
      env: layered(environment, env, variables),
      timeoutMs,
      signal,
      talk,
      onOutput: (chunk) => log.write(chunk),
    });
  } finally {
    tail = log.close();
  }
  return {
    exit: exit.kind === 'not-started' ? { ...exit, message: secrets.mask(exit.message) } : exit,
    tail,
  };
}

/** Where a job's `cwd` starts from. */
export function folderOf({ workspace, worktrees }: Site, worktree: number | null): string {
  const folder = worktree === null ? workspace : worktrees.get(worktree);
  if (folder === undefined) throw new Error(`Worktree ${worktree} is not open`);
  return folder;
}

export function exitedWith(exit: Exit, code: number): boolean {
  return exit.kind === 'exited' && exit.code === code;
}

/** A whole sentence on how a command ended. */
export function explainExit(subject: string, exit: Exit, timeoutMs: number | null): string {
  const limit = exit.kind === 'timed-out' && timeoutMs !== null ? ` after ${formatDuration(timeoutMs)}` : '';
  return `${subject} ${describeExit(exit)}${limit}`.replace(/\.?$/, '.');
}
