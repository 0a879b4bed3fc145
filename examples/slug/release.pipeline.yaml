version: 2
name: release
description: Asks a person for the release note, and for approval of the changelog.

stages:
  - id: describe
    ask: What is new in this release?
    outputs:
      note: { type: string, description: One line for the changelog }

  - id: changelog
    env:
      NOTE: ${{ stages.describe.outputs.note }}
    run: printf -- '- %s\n' "$NOTE" >> CHANGELOG.md
    gate:
      - require: The changelog shall tell users what changed.
        approve: true
