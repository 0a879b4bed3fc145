version: 2

agents:
  coder: { use: claude, wait: 8h, fallback: second }
  second: { use: codex, fallback: coder }

stages:
  - { id: port, agent: coder, prompt: Port the parser. }
