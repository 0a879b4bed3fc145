// Running git where we mean it to run, whatever the environment says.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { errorCode, isFull, pathOfError } from '../../system/files';

/** A failure to read, save or restore files, worded for users. */
export class GitError extends Error {
  override readonly name = 'GitError';
  readonly diskFull: boolean;

  constructor(
    message: string,
    /** Git's exit code, if it ran and exited. */
    readonly status?: number,
    /** Where it was writing, which tells the disk that is full. */
    readonly path?: string,
  ) {
    super(message);
    this.diskFull = /No space left on device|quota exceeded|Out of diskspace|\bE(NOSPC|DQUOT)\b/i.test(
      message,
    );
  }
}

/** Words any failure as a GitError that begins with what was being done. */
export function gitFailure(doing: string, error: unknown, writingIn?: string): GitError {
  return new GitError(
    `${doing}: ${error instanceof Error ? error.message : String(error)}`,
    undefined,
    writingIn ?? pathOfError(error),
  );
}

/** Where and how git runs. */
export interface Git {
  cwd: string;
  /** Replaces the user's GIT_* variables. Without it, git reads their settings and finds their repository. */
  env?: Record<string, string>;
  /** Added to those, without shutting out the user's settings. */
  variables?: Record<string, string>;
  settings?: Record<string, string>;
  /** Lock descriptors to inherit: a git that outlives its owner keeps the workspace locked. */
  lockFds?: number[];
  /** Hears the complaints of a git that went on after them, and succeeded. */
  onWarnings?: (stderr: string) => void;
}

/** These say where the user's settings are, `safe.directory` among them, and name no repository. */
const SETTINGS_VARIABLE = /^GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)$/;

function environment(git: Git): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = Object.create(null);
  for (const name of Object.keys(process.env)) {
    if (!/^GIT_/i.test(name) || (!git.env && SETTINGS_VARIABLE.test(name))) env[name] = process.env[name];
  }
  return Object.assign(env, { LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' }, git.env, git.variables);
}

function commandLine(git: Git, args: string[]): string[] {
  // Before git 2.36 this setting is a command, so only the empty value means "off" everywhere.
  const settings = Object.entries({ 'core.fsmonitor': '', ...git.settings });
  return [...settings.flatMap(([name, value]) => ['-c', `${name}=${value}`]), ...args];
}

function notStarted(git: Git, error: Error): GitError {
  if (!existsSync(git.cwd)) return new GitError(`the folder ${git.cwd} does not exist`);
  if (errorCode(error) !== 'ENOENT') return gitFailure('git could not be started', error);
  return new GitError('git was not found. Install it, or add it to PATH');
}

/** Where a git that failed with these words was writing. */
function writingIn({ cwd, env, variables }: Git, said: string): string {
  const { GIT_DIR, GIT_INDEX_FILE } = { ...env, ...variables } as Record<string, string | undefined>;
  return GIT_INDEX_FILE && /index/.test(said) ? dirname(GIT_INDEX_FILE) : (GIT_DIR ?? cwd);
}

function failed(
  git: Git,
  args: string[],
  stderr: string,
  status: number | null,
  signal: string | null,
): GitError {
  const said = stderr.replace(/^(fatal|error): /gm, '').trim();
  const reason = said || (signal ? `ended by ${signal}` : `exit code ${status}`);
  const path = writingIn(git, said);
  // Git does not always say why it could not write.
  const full = /unable to write/i.test(said) && isFull(path) ? ' (ENOSPC)' : '';
  return new GitError(`git ${args[0]} failed: ${reason}${full}`, status ?? undefined, path);
}

/** Runs git and hands its output to `read`. Git has always exited by the time this settles. */
export async function streamGit<T>(
  git: Git,
  args: string[],
  input: Buffer | Readable | undefined,
  read: (output: Readable) => Promise<T>,
): Promise<T> {
  const child = spawn('git', commandLine(git, args), {
    cwd: git.cwd,
    env: environment(git),
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe', ...(git.lockFds ?? [])],
    // Ctrl-C goes to the terminal's whole process group, and must cancel the run, not break a checkpoint.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let stderr = '';
  const exited = new Promise<GitError | undefined>((resolve) => {
    child.on('error', (error) => resolve(notStarted(git, error)));
    child.on('close', (status, signal) =>
      resolve(status === 0 ? undefined : failed(git, args, stderr, status, signal)),
    );
  });
  const { stdout } = child;
  if (!stdout) throw await exited;
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr += text;
  });
  // A git that stops reading explains itself when it exits.
  const stdin = child.stdin?.on('error', () => {});
  let unread: Error | undefined;
  if (!input || Buffer.isBuffer(input)) stdin?.end(input);
  else if (stdin)
    input
      .on('error', (error) => {
        unread = error;
        stdin.end();
      })
      .pipe(stdin);

  const [result] = await Promise.allSettled([read(stdout)]);
  stdout.destroy();
  const error = await exited;
  if (input && !Buffer.isBuffer(input)) input.destroy();
  if (unread) throw unread;
  if (result.status === 'rejected') throw result.reason;
  if (error) throw error;
  git.onWarnings?.(stderr);
  return result.value;
}

/** Node's own `buffer` goes by way of a Blob and a web stream, which costs more than a small git does. */
function collect(output: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) => {
    output.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
    output.on('close', () => resolve(Buffer.concat(chunks)));
  });
}

export function runGit(git: Git, args: string[], input?: Buffer | Readable): Promise<Buffer> {
  return streamGit(git, args, input, collect);
}

/** One line of output. */
export async function gitLine(git: Git, args: string[]): Promise<string> {
  return (await runGit(git, args)).toString().replace(/\n$/, '');
}

/** One line of output, or undefined from a command that says "no" by exiting with 1. */
export async function askGit(git: Git, args: string[]): Promise<string | undefined> {
  try {
    return await gitLine(git, args);
  } catch (error) {
    if (error instanceof GitError && error.status === 1) return undefined;
    throw error;
  }
}

export function runGitSync(git: Git, args: string[]): string {
  const { error, status, signal, stdout, stderr } = spawnSync('git', commandLine(git, args), {
    cwd: git.cwd,
    env: environment(git),
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    windowsHide: true,
  });
  if (error) throw notStarted(git, error);
  if (status !== 0) throw failed(git, args, stderr, status, signal);
  return stdout;
}
