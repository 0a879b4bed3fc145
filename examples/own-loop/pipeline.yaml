version: 2
name: own-loop
description: Writes release notes with a model-and-tools loop of your own.

inputs:
  url:
    description: The base URL of an OpenAI-compatible API. With none, the scripted model answers.
    default: ""
  model:
    description: The model's name at that API.
    default: scripted

stages:
  - id: write
    env:
      MODEL_URL: ${{ inputs.url }}
      MODEL: ${{ inputs.model }}
    run: [node, loop.mjs]
    protect: [CHANGES.txt]
    gate:
      - require: The notes shall quote every change.
        run: |
          while read -r change; do
            grep -qF -- "$change" NOTES.md || { echo "NOTES.md lacks: $change"; exit 1; }
          done < CHANGES.txt
