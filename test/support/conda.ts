// Programs from conda-forge.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installOnce } from './cache';

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The folder of the package, which is installed once and kept. */
export function fromConda(name, version) {
  return installOnce(name, version, (prefix) => {
    const installer = onPath('micromamba', 'mamba', 'conda');
    if (!installer)
      throw new Error(`These tests install ${name} with micromamba, mamba or conda. Install one.`);
    const source = ['--override-channels', '-c', 'conda-forge', `${name}=${version}`];
    return spawnSync(installer, ['create', '-y', '-q', '-p', prefix, ...source], { stdio: ['ignore', 2, 2] });
  });
}
