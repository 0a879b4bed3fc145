version: 2
name: slug
description: Takes a feature from its spec to a working command.

stages:
  - id: spec-review
    run: [node, tools/review-spec.js]
    outputs:
      requirements: number
      untested: { type: list, items: string }
    gate:
      - require: The spec shall state at least one requirement.
        expect: outputs.requirements > 0
      - require: Each requirement shall have a test.
        expect: size(outputs.untested) == 0

  - id: implementation
    run: [node, tools/implement.js]
    # The work cannot pass by changing what judges it.
    protect: [SPEC.md, test/**, tools/**]
    retry: 3
    gate:
      - require: The source shall have no syntax errors.
        run: [node, --check, src/slug.js]
      - require: The code shall pass the test of each requirement.
        run: [node, --test, --test-reporter=./tools/reporter.js, test/requirements.test.js]

  - id: testing
    gate:
      - require: When a title holds any Unicode character, the slug shall be safe in a URL.
        run: [node, --test, --test-reporter=./tools/reporter.js, test/properties.test.js]

  - id: integration
    gate:
      - require: When titles are piped to the command, the command shall print a slug for each.
        run: [node, --test, --test-reporter=./tools/reporter.js, test/command.test.js]
