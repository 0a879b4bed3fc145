// The two programs that these tests need beyond Node and git.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installOnce } from '../../support/cache';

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
  return installOnce('code-server', VERSION, (prefix) => {
    const installer = onPath('micromamba', 'mamba', 'conda');
    if (!installer)
      throw new Error('These tests install code-server with micromamba, mamba or conda. Install one.');
    const source = ['--override-channels', '-c', 'conda-forge', `code-server=${VERSION}`];
    return spawnSync(installer, ['create', '-y', '-q', '-p', prefix, ...source], { stdio: ['ignore', 2, 2] });
  });
}
