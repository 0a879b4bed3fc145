version: 2
name: backlog
description: Has an agent work through BACKLOG.md, one item and one commit at a time.

agents:
  coder:
    use: gemini
    permissions: { execute: allow }

checkpoint:
  files: commit

budget:
  time: 2h

stages:
  - id: item
    repeat:
      until: outputs.left == 0
      max: 20
    stages:
      - id: pick
        run: [node, tools/backlog.js, pick]
        outputs: { task: string }

      - id: build
        prompt: |
          Do this in src/temperature.js, and nothing else: ${{ stages.pick.outputs.task }}
        # The agent cannot tick its own box, or weaken the test that ticks it.
        protect: [BACKLOG.md, test/**, tools/**]
        retry: 3
        checkpoint:
          message: ${{ stages.pick.outputs.task }}
        gate:
          - require: The code shall pass the test of this item, and of every item before it.
            run: [node, tools/backlog.js, test]

      - id: tick
        run: [node, tools/backlog.js, tick]
        outputs: { left: number }
        checkpoint:
          message: Tick an item of the backlog
    outputs:
      left: { type: number, value: stages.tick.outputs.left }
