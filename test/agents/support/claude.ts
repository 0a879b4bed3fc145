// Claude Code's settings, and its model's wire format.
import { join } from 'node:path';

export const claude = {
  name: 'claude',
  reportsCost: true,
  otherModel: { chosen: 'haiku', asked: 'claude-haiku-5-5' },

  home: (_url, settings) => ({ '.claude/settings.json': JSON.stringify(settings) }),

  env: (url) => ({
    ANTHROPIC_API_KEY: 'sk-ant-invented',
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
  }),

  chat: (prompt, _project, modules) => [
    join(modules, `@anthropic-ai/claude-agent-sdk-linux-${process.arch}`, 'claude'),
    ...[
      '--allowedTools',
      'Bash',
      '--permission-mode',
      'default',
      '--output-format',
      'stream-json',
      '--verbose',
      '-p',
      prompt,
    ],
  ],

  read(url, { model, messages, tools }) {
    if (url.includes('count_tokens') || !tools?.length) return undefined;
    const since = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    const prompt = since
      .flatMap(({ content }) => content)
      .map((part) => part.text ?? (part.content ? JSON.stringify(part.content) : part))
      .join('\n');
    return { model, prompt, history: JSON.stringify(messages), tools };
  },

  events({ text, tool, path = '', content, command, cwd, input }, id, dir) {
    const calls = {
      write: { name: 'Write', input: { file_path: join(dir, path), content } },
      // Its description is never the same twice, as with a real model.
      shell: {
        name: 'Bash',
        input: { command: cwd ? `cd ${cwd} && ${command}` : command, description: `Run ${id}`, ...input },
      },
      remove: { name: 'Bash', input: { command: `rm ${path}` } },
      read: { name: 'Read', input: { file_path: join(dir, path) } },
    };
    const [block, delta] = tool
      ? [
          { type: 'tool_use', id, name: calls[tool].name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(calls[tool].input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ];
    const usage = { input_tokens: 1000, output_tokens: 0 };
    return [
      {
        type: 'message_start',
        message: {
          id: `msg_${id}`,
          type: 'message',
          role: 'assistant',
          model: 'scripted',
          content: [],
          usage,
        },
      },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: tool ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 100 },
      },
      { type: 'message_stop' },
    ];
  },
};
