// The agents that `use` names.
import type { Agent, Preset } from './plan';

interface PresetInfo {
  /** The command that starts the agent as a server of the Agent Client Protocol. */
  command: string[];
  /** The flag that chooses its model, where the protocol cannot. */
  modelFlag?: string;
  install: string;
  login: string;
  /** Why it does not obey an entry of `permissions`, by that entry as it is written. */
  unheld?: Record<string, string>;
}

const CODEX_READS = 'Codex reads and searches any file without asking. Remove this, or use another agent.';

export const PRESETS: Record<Preset, PresetInfo> = {
  claude: {
    command: ['claude-agent-acp'],
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
    login: 'Run "claude-agent-acp --cli auth login", or set ANTHROPIC_API_KEY.',
  },
  codex: {
    command: ['codex-acp'],
    install: 'npm install -g @agentclientprotocol/codex-acp',
    login:
      'Run "codex-acp cli login". A key in OPENAI_API_KEY is not enough: pipe it to "codex-acp cli login --with-api-key".',
    unheld: {
      'read: ask': CODEX_READS,
      'read: deny': CODEX_READS,
      'search: ask': CODEX_READS,
      'search: deny': CODEX_READS,
      'execute: deny':
        'Codex still runs commands, in a sandbox where they cannot write or use the network. If that is too much, use another agent.',
    },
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

/** A preset with a flag for the model takes it there, in place of any that it had. */
export function usingModel(agent: Agent, model: string | null): Agent {
  const flag = agent.preset && PRESETS[agent.preset].modelFlag;
  if (!flag || model === null) return { ...agent, model };
  const command = agent.command.at(-2)?.[0] === flag ? agent.command.slice(0, -2) : agent.command;
  return { ...agent, command: [...command, [flag], [model]], model: null };
}
