import { CHAT_AGENTS } from '../chat/agents';
import { type CommandSpec, FILE, JSON_OUTPUT, REMOTE } from './shared-options';

export const SETTING_UP: CommandSpec[] = [
  {
    name: 'doctor',
    help: 'check that git, locks, containers, shells and agents work',
    argument: FILE,
    options: [REMOTE, JSON_OUTPUT],
    examples: ['pawl doctor', 'pawl doctor release.pipeline.yaml --json'],
    load: async () => (await import('../commands/doctor')).doctor,
  },
  {
    name: 'setup',
    help: "add Pawl's hook, server and skill to an agent's project files",
    argument: { name: '<agent>', help: 'claude, codex, gemini or copilot', offers: Object.keys(CHAT_AGENTS) },
    options: [JSON_OUTPUT],
    examples: ['pawl setup claude'],
    load: async () => (await import('../commands/setup')).setup,
  },
  {
    name: 'lsp',
    help: 'be the language server of an editor',
    options: [
      { flags: '--stdio', help: 'speak over standard input and output', required: true },
      { flags: '--clientProcessId <pid>', help: "end when the editor's process does" },
    ],
    examples: ['pawl lsp --stdio'],
    load: async () => (await import('../commands/lsp')).lsp,
  },
  {
    name: 'mcp',
    help: 'be the MCP server of an agent in a chat',
    options: [],
    examples: ['pawl mcp'],
    load: async () => (await import('../commands/mcp')).mcp,
  },
  {
    name: 'docs',
    synonyms: ['manual', 'man'],
    help: 'print a page of the manual, or list the pages',
    argument: { name: '[page]', help: "the page's name", offers: 'pages' },
    options: [],
    examples: ['pawl docs', 'pawl docs gates | less'],
    load: async () => (await import('../commands/docs')).docs,
  },
  {
    name: 'completion',
    help: 'print the script that completes commands in a shell',
    argument: [
      { name: '<shell>', help: 'bash or zsh', offers: ['bash', 'zsh'] },
      { name: '[typed...]', help: 'what has been typed, which only the script passes' },
    ],
    options: [],
    examples: [
      'eval "$(pawl completion bash)"   # in ~/.bashrc',
      'eval "$(pawl completion zsh)"    # in ~/.zshrc, after compinit',
    ],
    load: async () => (await import('../commands/completion')).completion,
  },
];
