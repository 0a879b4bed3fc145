// Python environments name the code that is installed in them, and themselves, by absolute paths.

import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type FolderPair, wayDown } from './copy-entries';
import { hasCounterpart } from './mirrors';

/** The files in which installers name the folder of an editable install. */
const EDITABLE = /\.(pth|egg-link)$|^__editable__.*\.py$/;
/** An environment also holds large programs, which are no scripts. */
const SCRIPT_BYTES = 1 << 16;

export function isVirtualEnv(folder: string): boolean {
  return existsSync(join(folder, 'pyvenv.cfg'));
}

/** Has the copy of a virtual environment run its own Python, and import the worktree's code. */
export function retargetVirtualEnv(copy: string, tops: FolderPair): void {
  // On Windows, the scripts are programs with the path built in.
  if (!isVirtualEnv(copy) || process.platform === 'win32') return;
  const editable = packageEntries(copy).filter((file) => EDITABLE.test(basename(file)));
  for (const file of [...editable, ...entriesOf(join(copy, 'bin'))]) {
    const stats = lstatSync(file);
    if (!stats.isFile() || stats.size > SCRIPT_BYTES || !(stats.mode & 0o200)) continue;
    // Through a link, the file would be the workspace's own.
    if (wayDown(real(copy), real(file)) === undefined) continue;
    const text = readFileSync(file, 'utf8');
    const moved = text.replace(/(?<=^|#!|['"= ])\/[^'"\r\n]*/gm, (path) =>
      `${path}/`.startsWith(`${tops.from}/`) && hasCounterpart(tops, path)
        ? tops.to + path.slice(tops.from.length)
        : path,
    );
    if (moved !== text && !/[\0\ufffd]/.test(text)) writeFileSync(file, withLongShebang(moved, tops.to));
  }
}

/** A first line cannot hold a path with a space, or a long one. The shell reads these lines, and Python skips them. */
function withLongShebang(script: string, top: string): string {
  return script.replace(/^#!(.*\/python[\d.]*)\n/, (line, python: string) =>
    python.startsWith(top) && (/\s/.test(python) || line.length > 127)
      ? `#!/bin/sh\n'''exec' "${python.replace(/["$`\\]/g, '\\$&')}" "$0" "$@"\n'''\n`
      : line,
  );
}

/** The environments whose programs a command finds by name. They stay where they are, whatever its folder. */
export function environmentsOnPath({ PATH = '' }: Record<string, string | undefined>): string[] {
  const folders = PATH.split(delimiter).filter((each) => isAbsolute(each) && existsSync(each));
  return [...new Set(folders.flatMap((each) => [real(dirname(each)), real(each)]))];
}

/** The files of an environment that show an install of code from `top`, editable or not. */
export function installsFrom(environment: string, top: string): string[] {
  const url = pathToFileURL(top).href;
  return packageEntries(environment).flatMap((entry) => {
    if (EDITABLE.test(basename(entry))) return namesCode(entry, top, [environment]) ? entry : [];
    const file = join(entry, 'direct_url.json');
    const text = entry.endsWith('.dist-info') && existsSync(file) ? readFileSync(file, 'utf8') : '';
    const isCopy =
      (text.includes(`"${url}"`) || text.includes(`"${url}/`)) && !/"editable": ?true/.test(text);
    return isCopy ? file : [];
  });
}

/** Whether a file names a folder under `top` and outside `except`, on a line of its own or in quotes. */
export function namesCode(file: string, top: string, except: string[]): boolean {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const isUnder = (folder: string, path: string): boolean => wayDown(folder, path) !== undefined;
  return readFileSync(file, 'utf8')
    .split(/['"\r\n]/)
    .filter((text) => text.startsWith('..') || text.includes(sep))
    .map((text) => real(resolve(dirname(file), text)))
    .some((path) => isUnder(top, path) && !except.some((folder) => isUnder(real(folder), path)));
}

function packageEntries(environment: string): string[] {
  const versions = entriesOf(join(environment, 'lib')).filter((each) =>
    /^(python|pypy)/.test(basename(each)),
  );
  return [...versions, join(environment, 'Lib')].flatMap((folder) => [
    ...entriesOf(join(folder, 'site-packages')),
    ...entriesOf(join(folder, 'dist-packages')),
  ]);
}

/** Python too finds nothing in a folder that it cannot read. */
function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function real(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
