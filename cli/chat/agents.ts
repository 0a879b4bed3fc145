// What is particular to each agent that people chat with: its files, its events, and the shape of its settings.

/** The agent ends a hook after this long. Its default is often too short for a test suite. */
const LIMIT_SECONDS = 1800;

export interface ChatAgent {
  title: string;
  /** The events for a person's prompt, and for the agent's wish to stop. */
  events: { prompt: string; stop: string };
  /** JSON, with a list for each event under `hooks`. */
  hookFile: string;
  /** What else that file needs at its top. */
  hookFileFields?: Record<string, unknown>;
  hook(command: string): object;
  /** The setting of that file which turns all hooks off. */
  hooksOff?: { path: string[]; value: boolean };
  /** JSON with `mcpServers`, or TOML with `mcp_servers`. */
  serverFile: string;
  serverFields?: Record<string, unknown>;
  skillFile: string;
  /** Whether it reads comments in its JSON files. */
  readsComments: boolean;
  /** What only a person can do. */
  steps: string[];
}

/** An agent may take another exit code for a refusal, as when a teammate has no Pawl, or an older one. */
function neverBlocking(command: string): string {
  return `${command} || exit 1`;
}

function hookGroup(timeout: number): ChatAgent['hook'] {
  return (command) => ({ hooks: [{ type: 'command', command: neverBlocking(command), timeout }] });
}

const SHARED_SKILL = '.agents/skills/pawl/SKILL.md';

export const CHAT_AGENTS: Record<string, ChatAgent> = {
  claude: {
    title: 'Claude Code',
    events: { prompt: 'UserPromptSubmit', stop: 'Stop' },
    hookFile: '.claude/settings.json',
    hooksOff: { path: ['disableAllHooks'], value: true },
    hook: hookGroup(LIMIT_SECONDS),
    serverFile: '.mcp.json',
    skillFile: '.claude/skills/pawl/SKILL.md',
    readsComments: false,
    steps: ['Start Claude Code anew in this folder. Trust the folder, and approve the server "pawl".'],
  },
  codex: {
    title: 'Codex',
    events: { prompt: 'UserPromptSubmit', stop: 'Stop' },
    hookFile: '.codex/hooks.json',
    hook: hookGroup(LIMIT_SECONDS),
    serverFile: '.codex/config.toml',
    serverFields: { tool_timeout_sec: LIMIT_SECONDS },
    skillFile: SHARED_SKILL,
    readsComments: false,
    steps: [
      'Start Codex anew in this folder, and trust the folder.',
      'Type /hooks there, and trust both of these hooks. Until then Codex does not run them.',
    ],
  },
  gemini: {
    title: 'Gemini CLI',
    events: { prompt: 'BeforeAgent', stop: 'AfterAgent' },
    hookFile: '.gemini/settings.json',
    hooksOff: { path: ['hooksConfig', 'enabled'], value: false },
    hook: hookGroup(LIMIT_SECONDS * 1000),
    serverFile: '.gemini/settings.json',
    skillFile: SHARED_SKILL,
    readsComments: true,
    steps: ['Start Gemini CLI anew in this folder, and trust the folder.'],
  },
  copilot: {
    title: 'Copilot',
    events: { prompt: 'userPromptSubmitted', stop: 'agentStop' },
    hookFile: '.github/hooks/pawl.json',
    hookFileFields: { version: 1 },
    hook: (command) => ({
      type: 'command',
      bash: neverBlocking(command),
      powershell: command,
      timeoutSec: LIMIT_SECONDS,
    }),
    serverFile: '.mcp.json',
    skillFile: SHARED_SKILL,
    readsComments: false,
    steps: ['Start Copilot anew in this folder, and trust the folder.'],
  },
};
