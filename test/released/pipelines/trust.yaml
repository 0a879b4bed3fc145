version: 2

agents:
  reviewer: { use: claude }

defaults:
  guard: { mode: fail, paths: [golden/**] }

stages:
  - id: write-tests
    run: ./write-tests
    guard: off

  - id: implement
    run: ./implement
    guard: { judge: reviewer, paths: ["!test/generated/**"] }
    gate:
      - require: The project shall pass its tests.
        tests: { run: ./test, baseline: true }
        recheck: clean
      - require: The code shall have no lint findings.
        run: ./lint
        recheck: false
