version: 2
stages:
  - id: lend
    run: ./lend.sh
    ticks:
      tasks.md: ["1.1", Stamp the slip]
      prd.json: US-001
