version: 1
name: policy
description: Every key of the top level.
root: .
x-quick: &quick { timeout: 1h30m, shell: sh -e }
inputs:
  tier: { type: string, description: Where it goes, enum: [dev, prod], default: dev }
  count: number
  dry: { type: boolean, default: no }
  parts: { type: list, items: string }
  owner: { type: object, fields: { name: string, age: { type: number, default: 1 } } }
outputs:
  tier: { value: inputs.tier, type: string, description: Where it went, enum: [dev, prod] }
  parts: { value: inputs.parts, type: list, items: string }
  owner: { value: "${{ inputs.owner }}", type: object, fields: { name: string, age: number } }
env: { PORT: 08080, RUN: "${{ run.id }} $${{ kept }}", DRY: "${{ inputs.dry }}" }
secrets: TOKEN
agents:
  coder: { use: claude }
defaults:
  retry: { attempts: 3, delay: 500ms, backoff: 2, files: restore }
  timeout: 10m
  shell: [bash, -e]
  agent: coder
  protect: test/**
checkpoint:
  files: commit
  message: Pass ${{ stage.path }}
  pause: [after-stage, after-model, after-tools]
  keep: { runs: 5, age: 7d }
isolation: { link: node_modules, copy: [.env], setup: npm run prepare }
budget: { time: 2h, cost: 1.5 }
hooks:
  start: ./database up
  stop: [./database, down, "${{ run.id }}"]
  waiting: ./notify "$PAWL_MESSAGE"
stages:
  - { id: inherits, prompt: "Make ${{ inputs.count }}." }
  - { id: overrides, <<: *quick, run: true, retry: { attempts: 1 }, workspace: isolated }
  - { id: no, gate: [{ require: The build shall work., run: make }] }
