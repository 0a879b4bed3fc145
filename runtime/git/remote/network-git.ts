// Runs a git that talks to a remote: with the person's settings, none of their hooks, and no way to ask a question.

import { type ChildProcess, spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { type PawlError, problem } from '../../errors';
import { OWN_SESSION } from '../../system/processes';
import { after } from '../../system/timers';
import { GitError, gitFailure } from '../plumbing/run-git';
import { type Address, ALIAS, type Setting } from './address';
import { withoutPasswords } from './passwords';

export interface Patience {
  /** Aborting it ends git, and the call rejects with the signal's reason. */
  signal?: AbortSignal;
  /** How long git may report no progress. */
  silenceMs?: number;
}

export interface Answer {
  ok: boolean;
  stdout: string;
  stderr: string;
  /** Set if git was ended for its silence. */
  silentMs?: number;
}

const SILENCE_MS = 60_000;
/** A helper that git started, such as a shared ssh connection, may keep git's output open. */
const OUTPUT_MS = 2000;
const STDERR_CHARACTERS = 16_384;

/** The GIT_ variables that say how to reach a remote. The others name a repository, or trace passwords. */
const KEPT = /^GIT_(SSH|SSL_|PROXY_|HTTP_|CURL_FTP|ALLOW_PROTOCOL$|EXEC_PATH$|CONFIG_(?!PARAMETERS))/;

const NO_QUESTIONS = {
  GIT_TERMINAL_PROMPT: '0',
  // An empty one also stands in for core.askPass and SSH_ASKPASS.
  GIT_ASKPASS: '',
  // In a session of its own ssh has no terminal, and would fall back on a window.
  SSH_ASKPASS_REQUIRE: 'never',
  SSH_ASKPASS: devNull,
  GCM_INTERACTIVE: 'never',
};

const FIXED: Setting[] = [
  ['credential.interactive', 'false'],
  ['core.hooksPath', devNull],
  ['core.fsmonitor', ''],
  // Checkpoints have no refs, so git's own collection would delete them.
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
];

function environment(settings: Setting[], variables: Record<string, string>): NodeJS.ProcessEnv {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name) || KEPT.test(name)),
  );
  // Unlike `-c`, these do not show a header's token to everybody who lists processes.
  let count = Number(env.GIT_CONFIG_COUNT || 0);
  for (const [name, value] of settings) {
    env[`GIT_CONFIG_KEY_${count}`] = name;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, ...NO_QUESTIONS, LC_ALL: 'C', GIT_CONFIG_COUNT: String(count), ...variables };
}

export function networkGit(
  { cwd, settings }: Pick<Address, 'cwd' | 'settings'>,
  variables: Record<string, string>,
  args: string[],
  { signal, silenceMs = SILENCE_MS }: Patience,
): Promise<Answer> {
  signal?.throwIfAborted();
  const env = environment([...settings, ...FIXED], variables);
  const child = spawn('git', args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], ...OWN_SESSION });
  const answer: Answer = { ok: false, stdout: '', stderr: '' };
  const stop = (): void => end(child);
  let disarm = (): void => {};
  const heard = (): void => {
    disarm();
    disarm = after(silenceMs, () => {
      answer.silentMs = silenceMs;
      stop();
    });
  };
  heard();
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    answer.stdout += text;
    heard();
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    answer.stderr = (answer.stderr + text).slice(-STDERR_CHARACTERS);
    heard();
  });
  signal?.addEventListener('abort', stop);
  return new Promise<Answer>((resolve, reject) => {
    const settle = (): void =>
      signal?.aborted ? reject(signal.reason) : resolve({ ...answer, ok: child.exitCode === 0 });
    child.on('error', (error) => reject(gitFailure('git could not be started', error)));
    child.on('exit', () => setTimeout(settle, OUTPUT_MS).unref());
    child.on('close', settle);
  }).finally(() => {
    child.stdout.destroy();
    child.stderr.destroy();
    disarm();
    signal?.removeEventListener('abort', stop);
  });
}

/** With its ssh or its HTTP helper, which are in its process group. */
function end(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (OWN_SESSION.detached) process.kill(-child.pid, 'SIGKILL');
  else child.kill();
}

const WANTS_PASSWORD =
  /could not read (Username|Password)|unable to get password|Authentication failed|returned error: 40[17]|Permission denied \(|Host key verification failed/i;
const REFUSES =
  /\[remote rejected\]|returned error: 4(0[0345]|13|22)|HTTP 4(0[0345]|13|22)|remote error:|Permission to .* denied|Repository not found|not allowed|hash algorithm|mismatched algorithms/i;
const DAMAGED =
  /fsck error|did not send all necessary objects|pack is corrupted|pack has bad object|did not receive expected object/i;
const NOISE =
  /^(remote: )?((\w+ (objects|deltas)|Checking connectivity|Delta compression|Total|hint|To|From|Done)\b|\s*$)|^(Please make sure|and the repository exists|error: failed to push)/;

/** Why git failed, in words that hold no password. */
export function failureOf({ name: remote, passwords }: Address, answer: Answer): PawlError | GitError {
  if (answer.silentMs) return problem('remote-hangs', { remote, seconds: answer.silentMs / 1000 });
  const rejections = answer.stdout.split('\n').flatMap((line) => /^!\t.*\t(.*)/.exec(line)?.[1] ?? []);
  const lines = [...answer.stderr.split(/[\r\n]/).filter((line) => !NOISE.test(line)), ...rejections];
  const words = lines.map((line) =>
    line
      .replace(/^(fatal|error): /, '')
      .trim()
      .replace(/[.:]?$/, '.'),
  );
  const said = passwords.reduce(
    (text, password) => text.replaceAll(password, '***'),
    withoutPasswords(words.slice(-8).join(' ')).replaceAll(ALIAS, remote) || 'git gave no reason.',
  );
  const local = new GitError(lines.filter((line) => !line.startsWith('remote:')).join('\n'));
  if (local.diskFull) return new GitError(said);
  if (WANTS_PASSWORD.test(said)) return problem('remote-needs-password', { remote, said });
  if (REFUSES.test(said)) return problem('remote-refused', { remote, said });
  return problem(DAMAGED.test(said) ? 'remote-damaged' : 'remote-unreachable', { remote, said });
}
