version: 2
name: feature
description: Has a coding agent take a feature from its spec to a working command.

agents:
  coder:
    use: gemini # or claude, codex, opencode, copilot, goose, kiro

defaults:
  retry: 3
  timeout: 20m

stages:
  - id: spec-review
    prompt: Read SPEC.md and the tests. List what you would have to ask before you could build it. Change no file.
    protect: ["**"]
    # A person mends the spec. A retry would only teach the agent to stop asking.
    retry: 1
    outputs:
      questions: { type: list, items: string, description: empty if the spec can be built as it is }
    gate:
      - require: The spec shall leave no question open.
        expect: size(outputs.questions) == 0

  - id: implementation
    prompt: Write src/duration.js as SPEC.md describes.
    # The work cannot pass by changing what judges it.
    protect: [SPEC.md, package.json, test/**]
    gate:
      - require: The code shall pass the test of each requirement.
        run: [node, --test, test/requirements.test.js]
      - id: general
        require: The code shall follow the rules of SPEC.md with no special case for the values in the tests.
        judge: coder

  - id: testing
    prompt: |
      Write test/edges.test.js, with node:test, for the cases of SPEC.md that the other tests leave out.
      If one finds a fault, mend src/duration.js.
    protect: [SPEC.md, package.json, test/requirements.test.js, test/command.test.js]
    gate:
      - require: The code shall pass the new tests.
        run: [node, test/edges.test.js]
      - require: The code shall still pass the test of each requirement.
        run: [node, --test, test/requirements.test.js]

  - id: integration
    prompt: Write bin/duration.js, the command that SPEC.md describes.
    protect: [SPEC.md, package.json, test/**]
    gate:
      - require: The project shall pass all of its tests.
        run: [node, --test]
