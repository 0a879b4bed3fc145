version: 2
name: checkout
description: Builds payment, and proves each requirement with a test.

requirements: requirements.md

stages:
  - id: payment
    run: [node, tools/implement.js]
    retry: 2
    protect: [test/**]
    gate:
      # This holds already, and must go on holding.
      - ref: "1.1"
        tests:
          run: &tests node --test --test-reporter=junit --test-reporter-destination="$PAWL_REPORT"
          match: total
      # These are new, so their tests must fail before the work.
      - ref: "2.1"
        tests: { run: *tests, match: accepted card }
        fails-first: true
      - ref: "2.2"
        tests: { run: *tests, match: declined card }
        fails-first: true
