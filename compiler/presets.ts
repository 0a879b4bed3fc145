// The agents that `use` names.
import type { Preset } from './plan';

interface PresetInfo {
  /** The command that starts the agent as a server of the Agent Client Protocol. */
  command: string[];
  /** The flag that chooses its model, where the protocol cannot. */
  modelFlag?: string;
  install: string;
  login: string;
}

export const PRESETS: Record<Preset, PresetInfo> = {
  claude: {
    command: ['claude-agent-acp'],
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
    login: 'Log in with "claude", or set ANTHROPIC_API_KEY.',
  },
  codex: {
    command: ['codex-acp'],
    install: 'npm install -g @agentclientprotocol/codex-acp',
    login: 'Run "codex login", or set OPENAI_API_KEY.',
  },
  gemini: {
    command: ['gemini', '--acp'],
    modelFlag: '-m',
    install: 'npm install -g @google/gemini-cli',
    login: 'Log in with "gemini", or set GEMINI_API_KEY.',
  },
  opencode: {
    command: ['opencode', 'acp'],
    install: 'npm install -g opencode-ai',
    login: 'Run "opencode auth login".',
  },
  copilot: {
    command: ['copilot', '--acp'],
    install: 'npm install -g @github/copilot',
    login: 'Log in with "copilot".',
  },
  goose: { command: ['goose', 'acp'], install: "goose's own installer", login: 'Run "goose configure".' },
  kiro: { command: ['kiro-cli', 'acp'], install: "Kiro CLI's own installer", login: 'Run "kiro-cli login".' },
};

export function isPreset(name: string): name is Preset {
  return Object.hasOwn(PRESETS, name);
}
