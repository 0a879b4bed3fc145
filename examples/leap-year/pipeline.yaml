version: 2
agents:
  coder: { command: [node, stand-in.js], protocol: stdin } # A real one: { use: claude }
stages:
  - id: fix
    prompt: Fix leap.js, which takes 1900 for a leap year.
    retry: 2
    gate:
      - require: The tests shall pass.
        run: node test.js
