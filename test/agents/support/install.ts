import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { installOnce } from '../../support/cache';

/** Each agent's version, and what npm is given. Install scripts only fetch or build optional addons. */
const PACKAGES = {
  claude: ['0.101.0', '@agentclientprotocol/claude-agent-acp@0.101.0', '--ignore-scripts'],
  codex: ['2.13.0', '@agentclientprotocol/codex-acp@2.13.0', '@openai/codex@0.172.0', '--ignore-scripts'],
  gemini: ['0.72.0', '@google/gemini-cli@0.72.0', '--ignore-scripts'],
  opencode: ['1.19.5', 'opencode-ai@1.19.5'],
};

/** The folder that holds the agent's program. */
export function install(agent) {
  const [version, ...args] = PACKAGES[agent];
  const prefix = installOnce(agent, version, (into) =>
    spawnSync('npm', ['install', '--prefix', into, '--no-audit', '--no-fund', ...args], {
      stdio: ['ignore', 2, 2],
    }),
  );
  return join(prefix, 'node_modules', '.bin');
}
