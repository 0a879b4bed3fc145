// The two programs that these tests need beyond Node and git.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const VERSION = '4.114.0';

function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function chromium() {
  const found = process.env.PAWL_TEST_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!found)
    throw new Error('These tests need Chromium. Install it, or set PAWL_TEST_CHROMIUM to its path.');
  return found;
}

/** The folder of code-server, which is VS Code served to a browser. It is installed once and kept. */
export function codeServer() {
  const prefix = join(
    process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
    'pawl',
    `code-server-${VERSION}`,
  );
  // Written last, so that an install that was cut short is done again.
  const stamp = join(prefix, '.installed');
  if (existsSync(stamp)) return prefix;

  const installer = onPath('micromamba', 'mamba', 'conda');
  if (!installer)
    throw new Error('These tests install code-server with micromamba, mamba or conda. Install one.');
  console.error(`Installing code-server ${VERSION} in ${prefix}…`);
  rmSync(prefix, { recursive: true, force: true });
  const args = [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    `code-server=${VERSION}`,
  ];
  if (spawnSync(installer, args, { stdio: ['ignore', 2, 2] }).status !== 0)
    throw new Error('code-server could not be installed. The reason is above.');
  writeFileSync(stamp, '');
  return prefix;
}
