// Finding programs, and writing scripts that this system can run.

import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join, resolve } from 'node:path';
import {
  type Files,
  findProgram,
  gitShell,
  type Start,
  windowsPathVariable,
  windowsStart,
} from './windows-programs';

const windows = process.platform === 'win32';

/** The shell that every system but Windows has. */
export const SYSTEM_SHELL = windows ? undefined : '/bin/sh';

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Windows spells it `Path`, and ignores case. */
export function pathVariable(env: NodeJS.ProcessEnv): string {
  return windows ? windowsPathVariable(env) : 'PATH';
}

/** Each place that the PATH gives for a program, in order. */
export function placesOf(program: string, env: NodeJS.ProcessEnv): string[] {
  const folders = env[pathVariable(env)] ?? '/usr/bin:/bin';
  return folders.split(delimiter).map((folder) => join(folder, program));
}

/** A tool of the system's. The PATH's relative folders are left out, since a project could put its own there. */
export function findOnPath(program: string, env = process.env): string | undefined {
  return [program, `${program}.exe`]
    .flatMap((name) => placesOf(name, env))
    .find((place) => isAbsolute(place) && isExecutable(place));
}

const FILES: Files = { has: isExecutable, read: (path) => readFileSync(path, 'utf8') };

export function hasProgram(program: string, cwd: string, env: NodeJS.ProcessEnv): boolean {
  if (windows) return findProgram(program, cwd, env, FILES) !== undefined;
  const places = basename(program) === program ? placesOf(program, env) : [program];
  return places.some((place) => isExecutable(resolve(cwd, place)));
}

/** What to hand `spawn` for a command. It throws if this system cannot start that without a shell. */
export function startable(command: Start, cwd: string): Start {
  return windows ? windowsStart(command, cwd, FILES) : command;
}

/** Looks on Pawl's own PATH, so a stage that sets its own keeps its shell. */
export function defaultShell(): string[] {
  const bash = windows
    ? gitShell('bash', process.env, FILES)
    : placesOf('bash', process.env).find((place) => isAbsolute(place) && isExecutable(place));
  return bash ? [bash, '-eo', 'pipefail'] : [SYSTEM_SHELL ?? 'sh', '-e'];
}

/** Some shells run only files that are named for them. */
export function scriptExtension(shell: string): string {
  const name = basename(shell).toLowerCase();
  if (/^(pwsh|powershell)(\.exe)?$/.test(name)) return '.ps1';
  return /^cmd(\.exe)?$/.test(name) ? '.cmd' : '';
}

export function quoteForSh(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** The files, by name, that make `name` a command which runs `argv` with its own arguments added. */
export function shimFiles(
  name: string,
  argv: string[],
  env: Record<string, string>,
  platform = process.platform,
): Record<string, string> {
  const settings = Object.entries(env).map(([variable, value]) => `${variable}=${value}`);
  const forCmd = (word: string): string => `"${word.replaceAll('%', '%%')}"`;
  const sh = [
    '#!/bin/sh',
    ...settings.map((setting) => `export ${quoteForSh(setting)}`),
    `exec ${argv.map(quoteForSh).join(' ')} "$@"\n`,
  ].join('\n');
  const cmd = [
    '@setlocal',
    ...settings.map((setting) => `@set ${forCmd(setting)}`),
    `@${argv.map(forCmd).join(' ')} %*\r\n`,
  ].join('\r\n');
  return platform === 'win32' ? { [name]: sh, [`${name}.cmd`]: cmd } : { [name]: sh };
}
