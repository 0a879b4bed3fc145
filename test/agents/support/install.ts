import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { installOnce } from '../../support/cache';

const PACKAGES = {
  // Its scripts only fetch or build optional addons.
  gemini: ['@google/gemini-cli', '0.72.0', '--ignore-scripts'],
  opencode: ['opencode-ai', '1.19.5'],
};

/** The folder that holds the agent's program. */
export function install(agent) {
  const [name, version, ...flags] = PACKAGES[agent];
  const prefix = installOnce(agent, version, (into) =>
    spawnSync(
      'npm',
      ['install', '--prefix', into, '--no-audit', '--no-fund', ...flags, `${name}@${version}`],
      {
        stdio: ['ignore', 2, 2],
      },
    ),
  );
  return join(prefix, 'node_modules', '.bin');
}
