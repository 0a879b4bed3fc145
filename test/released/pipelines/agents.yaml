inputs: { ticket: string }
agents:
  own:
    command: [my-agent, --acp]
    protocol: acp
    model: large
    env: { TICKET: "${{ inputs.ticket }}" }
    mcp:
      local: { command: [my-server], env: { LEVEL: 1 } }
      remote: { url: "https://example.com/mcp", headers: { X-Ticket: "${{ inputs.ticket }}" } }
    permissions:
      read: ask
      search: deny
      think: ask
      edit: deny
      delete: allow
      move: deny
      execute: allow
      fetch: deny
      switch_mode: allow
      other: deny
  plain: { command: [my-script], protocol: stdin }
  claude: { use: claude }
  codex: { use: codex }
  gemini: { use: gemini }
  opencode: { use: opencode }
  copilot: { use: copilot }
  goose: { use: goose }
  kiro: { use: kiro }
stages:
  - { id: own, agent: own, model: small, prompt-file: prompt.md, outputs: { risk: number } }
  - { id: plain, agent: plain, prompt: "Sum up ${{ stages.own.reply }}" }
  - id: judged
    gate:
      - { require: The notes shall be short., judge: claude }
      - { require: The notes shall be true., judge: codex }
      - { require: The notes shall be whole., judge: gemini }
      - { require: The notes shall be kind., judge: opencode }
      - { require: The notes shall be dated., judge: copilot }
      - { require: The notes shall be signed., judge: goose }
      - { require: The notes shall be in English., judge: kiro }
