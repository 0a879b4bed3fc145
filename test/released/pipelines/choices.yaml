version: 2
agents:
  cheap: { use: gemini }
  strong: { use: claude }
stages:
  - id: port
    for-each: [a, b]
    prompt: Port ${{ item }}.
    agent: "${{ attempt > 1 ? 'strong' : 'cheap' }}"
    model: "${{ attempt > 2 ? 'opus' : '' }}"
    protect: ["**", "!modules/${{ item }}/**"]
