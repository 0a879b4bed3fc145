version: 2
name: docs-audit
description: Brings each module's page up to date, and reports the modules that need a person.

checkpoint:
  files: commit

stages:
  - id: list
    run: [node, tools/list.js]
    outputs:
      modules: { type: list, items: string }

  - id: audit
    for-each: stages.list.outputs.modules
    parallel: 4
    workspace: isolated
    # One module's failure blocks no other, and leaves nothing behind.
    on-fail: continue
    protect: [src/**, tools/**]
    run: [node, tools/document.js, "${{ item }}"]
    checkpoint:
      message: Update the page of ${{ item }}
    gate:
      - require: The page shall describe every function that its module exports.
        run: [node, tools/check.js, "${{ item }}"]

  - id: report
    env:
      RESULTS: ${{ stages.audit.results }}
    run: [node, tools/report.js]
    checkpoint:
      message: Report on the docs audit
    gate:
      - require: The report shall not be empty.
        run: [test, -s, docs/AUDIT.md]

outputs:
  failed:
    type: list
    items: string
    value: stages.audit.results.filter(r, r.status == "failed").map(r, r.item)
