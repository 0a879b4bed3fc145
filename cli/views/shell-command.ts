// Writes pawl commands that work when they are pasted into the user's shell.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, sep } from 'node:path';
import { locateStore } from '../../runtime/store/find-store';
import { isInside } from '../../runtime/store/run-location';
import type { RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { escapeControls, withoutCiCommands } from '../terminal/safe-text';

const WINDOWS = process.platform === 'win32';

/** What is needed to find a folder from which a command reaches a run. `dir` is in the run's store. */
export type RunLocation = Pick<RunSummary, 'dir' | 'pipeline' | 'workspace'>;

export function shellQuote(word: string): string {
  if (WINDOWS) return /^[\w+=:./\\-]+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`;
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (withoutCiCommands(escapeControls(word)) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  // Printing would escape some of the word's characters, so it is written in bytes, as `$'…'`.
  const bytes = Buffer.from(word).toString('latin1');
  return `$'${bytes.replace(/[^\w ./-]/g, (byte) => `\\x${Buffer.from(byte, 'latin1').toString('hex')}`)}'`;
}

/** npm puts `node_modules/.bin` on the PATH of its scripts, but the user's shell does not have it. */
function isOnPath(name: string): boolean {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some((folder) => folder !== '' && basename(folder) !== '.bin' && existsSync(join(folder, name)));
}

/** Shortens a path under the home folder to `~/…`, as that of the extension's copy of Pawl is long. */
function quotePath(path: string): string {
  const home = homedir() + sep;
  return !WINDOWS && isAbsolute(path) && home !== sep && path.startsWith(home)
    ? `~/${shellQuote(path.slice(home.length))}`
    : shellQuote(path);
}

/** The command for Node. Someone who has only the extension may have none but the editor's own. */
function node(): string {
  if (WINDOWS || isOnPath('node')) return 'node';
  return (process.versions.electron ? 'ELECTRON_RUN_AS_NODE=1 ' : '') + quotePath(process.execPath);
}

function program(context: Context): string {
  if (isOnPath('pawl')) return 'pawl';
  const script = context.path(process.argv[1] ?? '');
  return basename(script) === 'pawl' && script.includes(sep)
    ? quotePath(script)
    : `${node()} ${quotePath(script)}`;
}

/** The folder from which a command finds the run. With no run, the one in which this command works. */
function workingFolder(context: Context, run: RunLocation | undefined): string {
  const here = process.cwd();
  if (!run) return here;
  const findsRun = (folder: string | null): folder is string =>
    folder !== null && existsSync(folder) && isInside(locateStore(folder).dir, run.dir);
  return [context.shellFolder, here, dirname(run.pipeline), run.workspace].find(findsRun) ?? here;
}

/** All that comes before the name of a command. */
export function commandPrefix(context: Context, run?: RunLocation): string {
  const folder = workingFolder(context, run);
  const elsewhere = folder === context.shellFolder ? '' : ` -C ${shellQuote(context.path(folder))}`;
  // PAWL_STORE is repeated, since it may have been set for this one command only.
  const store =
    process.env.PAWL_STORE && !WINDOWS ? `PAWL_STORE=${shellQuote(locateStore(process.cwd()).dir)} ` : '';
  return store + program(context) + elsewhere;
}
