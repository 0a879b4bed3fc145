// Gemini CLI's settings, and its model's wire format.
const SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  tools: { useRipgrep: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
  model: { name: 'gemini-2.5-pro' },
};

export const gemini = {
  name: 'gemini',
  reportsCost: false,
  otherModel: { chosen: 'gemini-2.5-flash-lite', asked: 'gemini-2.5-flash-lite' },

  home: () => ({ '.gemini/settings.json': JSON.stringify(SETTINGS) }),

  env: (url) => ({
    GEMINI_API_KEY: 'invented',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
    GEMINI_TELEMETRY_ENABLED: 'false',
  }),

  chat: (prompt) => ['gemini', '--yolo', '-p', prompt],

  read(url, { contents, systemInstruction }) {
    const [, model] = /models\/(.*):streamGenerateContent/.exec(url) ?? [];
    const prompt = contents
      .at(-1)
      .parts.map(({ text }) => text)
      .join('\n');
    return (
      model && { model, prompt, history: JSON.stringify(contents), system: JSON.stringify(systemInstruction) }
    );
  },

  events({ text, tool, path, content, command, cwd }) {
    const calls = {
      write: { name: 'write_file', args: { file_path: path, content } },
      shell: { name: 'run_shell_command', args: { command, dir_path: cwd } },
    };
    const parts = [tool ? { functionCall: calls[tool] } : { text }];
    return [
      JSON.stringify({
        candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
        usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 100, totalTokenCount: 1100 },
      }),
    ];
  },
};
