version: 2
name: strands
description: Drafts a reply to a support ticket with a Strands agent.

inputs:
  url:
    description: Where to find a chat completions API, up to its /v1. Leave it out for the scripted model.
    default: ""
  model:
    description: Which of its models to use.
    default: scripted

stages:
  - id: draft
    run: [node, agent.mjs]
    env:
      MODEL: ${{ inputs.model }}
      MODEL_URL: ${{ inputs.url }}
    gate:
      - require: The reply shall name the customer's order.
        run: grep -q A-1042 reply.txt
