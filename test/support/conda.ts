// Programs from conda-forge.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installOnce } from './cache';

/** Each program's package and version. */
export const CONDA_PACKAGES = {
  actionlint: ['actionlint', '1.7.12'],
  'code-server': ['code-server', '4.114.0'],
  git: ['git', '2.56.0'],
  'node-20': ['nodejs', '20.20.2'],
  'node-22': ['nodejs', '22.22.3'],
  'node-24': ['nodejs', '24.16.0'],
  nvim: ['nvim', '0.12.2'],
  temporal: ['temporalio-cli', '1.7.0'],
};

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The folder of the package, which is installed once and kept. */
export function fromConda(program) {
  const [name, version] = CONDA_PACKAGES[program];
  return installOnce(name, version, (prefix) => {
    const installer = onPath('micromamba', 'mamba', 'conda');
    if (!installer)
      throw new Error(`These tests install ${name} with micromamba, mamba or conda. Install one.`);
    const source = ['--override-channels', '-c', 'conda-forge', `${name}=${version}`];
    return spawnSync(installer, ['create', '-y', '-q', '-p', prefix, ...source], { stdio: ['ignore', 2, 2] });
  });
}
