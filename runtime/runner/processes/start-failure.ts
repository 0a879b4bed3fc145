// The system gives one code for many causes (a missing folder and a missing program are both ENOENT), so look.
import { existsSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { errorCode } from '../../system/files';
import { readBytes } from '../../system/read-bytes';
import { isExecutable, placesOf } from '../../system/shells';

export interface SpawnRequest {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

const USE_A_FILE = 'Write it to a file in $PAWL_ARTIFACTS and pass the path instead.';

/** Names the cause of a failed spawn, and the fix. */
export function explainStartFailure(error: unknown, invocation: SpawnRequest): string {
  const cause =
    nulByte(invocation) ??
    badFolder(invocation.cwd) ??
    (errorCode(error) === 'E2BIG' ? tooLarge(invocation) : badProgram(invocation, errorCode(error)));
  return (
    cause ?? `the system refused to run ${quote(invocation.argv[0] ?? '')} (${(error as Error).message}).`
  );
}

function quote(text: string): string {
  return JSON.stringify(text);
}

function values({ argv, env }: SpawnRequest): { name: string; value: string }[] {
  return [
    ...argv.map((value, index) => ({
      name: index === 0 ? "the program's name" : `argument ${index}`,
      value,
    })),
    ...Object.entries(env).map(([name, value]) => ({ name: `the variable ${name}`, value })),
  ];
}

export function nulByte(invocation: SpawnRequest): string | undefined {
  const found = values(invocation).find(({ value }) => value.includes('\0'));
  return found && `${found.name} holds a NUL byte, which no program can be given. ${USE_A_FILE}`;
}

function tooLarge(invocation: SpawnRequest): string {
  const largest = values(invocation)
    .map(({ name, value }) => ({ name, bytes: Buffer.byteLength(value) }))
    .reduce((a, b) => (b.bytes > a.bytes ? b : a));
  return `its arguments and environment are too large for the system, and ${largest.name} is the largest (${largest.bytes} bytes). ${USE_A_FILE}`;
}

function badFolder(cwd: string): string | undefined {
  if (!existsSync(cwd)) return `the folder ${quote(cwd)} does not exist. Create it first, or correct cwd.`;
  return statSync(cwd).isDirectory() ? undefined : `${quote(cwd)} is not a folder. Correct cwd.`;
}

function badProgram({ argv, cwd, env }: SpawnRequest, code: string | undefined): string | undefined {
  const [program = ''] = argv;
  if (program === '') return "the program's name is empty. Give one as the first item of the list.";
  if (code !== 'ENOENT' && code !== 'EACCES' && code !== 'ENOTDIR') return undefined;
  const isPath = basename(program) !== program;
  const files = (isPath ? [program] : placesOf(program, env))
    .map((place) => resolve(cwd, place))
    .filter((place) => existsSync(place));
  const file = files.find(isExecutable) ?? files[0];
  if (file === undefined) return missingProgram(program, isPath ? cwd : undefined);
  if (statSync(file).isDirectory()) return `${quote(file)} is a folder. Name a program instead.`;
  if (!isExecutable(file)) return `${quote(file)} is not executable. Allow it with chmod +x.`;
  return code === 'ENOENT' ? missingInterpreter(file) : undefined;
}

function missingProgram(program: string, cwd: string | undefined): string {
  const missing = cwd
    ? `there is no file ${quote(resolve(cwd, program))}.`
    : `there is no program ${quote(program)} on the PATH.`;
  if (/\s/.test(program)) return `${missing} Make each argument an item of its own in the list.`;
  return `${missing} ${cwd ? 'Correct its path.' : 'Install it, or correct its name.'}`;
}

function missingInterpreter(file: string): string | undefined {
  const [, interpreter] = /^#![ \t]*([^ \t\n]+)/.exec(readBytes(file, 256).toString()) ?? [];
  if (interpreter === undefined) return undefined;
  return interpreter.endsWith('\r')
    ? `${quote(file)} has Windows line endings, which break its first line. Save it with LF endings.`
    : `${quote(file)} needs ${quote(interpreter)}, which does not exist. Install it, or correct the first line.`;
}
