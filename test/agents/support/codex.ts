// Codex's settings, and its model's wire format.

const config = (url, { login = false }) => `
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
${login ? 'requires_openai_auth = true' : 'env_key = "OPENAI_API_KEY"'}
request_max_retries = 0
stream_max_retries = 0
`;

export const codex = {
  name: 'codex',
  reportsCost: false,
  otherModel: { chosen: 'gpt-5.5', asked: 'gpt-5.5' },

  home: (url, settings) => ({ '.codex/config.toml': config(url, settings) }),

  env: () => ({ OPENAI_API_KEY: 'sk-invented', NO_BROWSER: '1' }),

  /** The flags stand for the person who trusts the project and its hooks. */
  chat: (prompt) => [
    'codex',
    'exec',
    '--trust',
    '--dangerously-bypass-hook-trust',
    '-s',
    'danger-full-access',
    prompt,
  ],

  read(_url, { model, input, text, tools }) {
    if (text?.format) return undefined;
    // Codex adds a list of tools whenever an MCP server has started, which on a busy machine is late.
    const { content, output } = input.findLast((item) => !item.content?.[0]?.text?.startsWith('<tools>'));
    const prompt = content ? content.map((part) => part.text).join('\n') : JSON.stringify(output);
    return { model, prompt, history: JSON.stringify(input), tools };
  },

  events({ text, tool, path, content = '', command, cwd, inSandbox }, id) {
    const patch = (body) => ({
      type: 'custom_tool_call',
      name: 'apply_patch',
      input: `*** Begin Patch\n*** ${body}\n*** End Patch\n`,
    });
    // A model asks to leave the sandbox for a command that would fail inside it.
    const leave = inSandbox ? {} : { sandbox_permissions: 'require_escalated', justification: `Run ${id}` };
    const calls = {
      write: patch(`Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}`),
      remove: patch(`Delete File: ${path}`),
      move: patch(`Update File: ${path}\n*** Move to: ${path}.moved\n@@\n+More.`),
      script: { type: 'custom_tool_call', name: 'exec', input: content },
      shell: {
        type: 'function_call',
        name: 'exec_command',
        arguments: JSON.stringify({ cmd: command, workdir: cwd, login: false, ...leave }),
      },
    };
    const items = tool
      ? [{ id, call_id: id, ...calls[tool] }]
      : [text].flat().map((each, n) => ({
          type: 'message',
          id: `msg_${id}_${n}`,
          role: 'assistant',
          content: [{ type: 'output_text', text: each }],
        }));
    const opening = (item) => [
      { type: 'response.output_item.added', item: { ...item, content: [] } },
      { type: 'response.output_text.delta', item_id: item.id, delta: item.content[0].text },
    ];
    const usage = { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 };
    return [
      { type: 'response.created', response: { id } },
      ...items.flatMap((item) => [
        ...(tool ? [] : opening(item)),
        { type: 'response.output_item.done', item },
      ]),
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};
