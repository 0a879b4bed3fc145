// opencode's settings, and its model's wire format.

// In dollars for a million tokens, so that each reply costs one cent. Without a limit, opencode reports no cost.
const MODEL = { cost: { input: 5, output: 50 }, limit: { context: 200_000, output: 8000 } };

export const opencode = {
  name: 'opencode',
  reportsCost: true,
  otherModel: { chosen: 'scripted/other', asked: 'other' },

  home: (url, settings) => ({
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'scripted/usual',
      enabled_providers: ['scripted'],
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'invented' },
          models: { usual: MODEL, other: MODEL },
        },
      },
      ...settings,
    }),
  }),

  env: () => ({
    OPENCODE_PURE: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    npm_config_offline: 'true',
  }),

  read(_url, { model, messages, tools }) {
    const { content } = messages.at(-1);
    const prompt = Array.isArray(content) ? content.map(({ text }) => text).join('\n') : content;
    return (
      tools && { model, prompt, history: JSON.stringify(messages.filter(({ role }) => role !== 'system')) }
    );
  },

  events({ text, tool, path, content, command, cwd }, id) {
    const calls = {
      delegate: {
        name: 'task',
        arguments: JSON.stringify({ description: 'Help', prompt: content, subagent_type: 'general' }),
      },
      write: { name: 'write', arguments: JSON.stringify({ filePath: path, content }) },
      shell: {
        name: 'bash',
        arguments: JSON.stringify({ command, workdir: cwd, description: 'Run a command' }),
      },
    };
    const delta = tool
      ? { tool_calls: [{ index: 0, id, type: 'function', function: calls[tool] }] }
      : { content: text };
    return [
      JSON.stringify({ choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] }),
      JSON.stringify({
        choices: [{ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 },
      }),
      '[DONE]',
    ];
  },
};
