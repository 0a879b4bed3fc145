requirements: requirements.md
checkpoint: { files: commit }
stages:
  - id: run-tests
    name: Test it
    run: ./build
    env: { TRY: "${{ attempt }}", WHY: "${{ feedback }}" }
    cwd: app
    shell: sh -e
    timeout: 30s
    container: node:20
    secrets: [TOKEN]
    protect: [test/**, "*.lock"]
    retry: 3
    checkpoint: { pause: after-stage, message: "Cover ${{ outputs.coverage }}" }
    outputs: { coverage: number, parts: { type: list, items: string } }
    gate:
      - {
          id: covered,
          require: The tests shall cover most lines.,
          expect: outputs.coverage >= 80,
          on-fail: stop,
        }
      - ref: [2.1, 2.10]
        tests: { run: ./test, report: "out/*.xml", match: cart }
        fails-first: true
      - require: When it starts, the service shall answer.
        run: [./ping]
        timeout: 5s
        advisory: true
        retry: { attempts: 5, delay: 1s, backoff: 1.5 }
      - { require: The change shall be wanted., approve: true }
  - id: audit
    for-each: stages.run-tests.outputs.parts
    parallel: 2
    workspace: read
    on-fail: continue
    run: [./audit, "${{ item }}", "${{ index }}", "${{ stages.run-tests.artifacts }}"]
    outputs: { clean: { type: boolean, default: false } }
  - id: polish
    if: stages.audit.results.exists(r, r.status == "failed" || !r.outputs.clean || r.item == "core")
    repeat: { until: outputs.done, max: 4 }
    outputs: { done: { type: boolean, value: stages.inner.outputs.done } }
    stages:
      - { id: inner, run: ./polish, outputs: { done: boolean } }
  - { id: question, needs: [], ask: Where to?, outputs: { target: { enum: [east, west] } } }
  - id: specified
    needs: [polish, question]
    requirements: specs/${{ stages.question.outputs.target }}.md
    gate: [{ ref: all, approve: Read the spec. }]
  - { id: ship, uses: called.yaml, with: { target: "${{ stages.question.outputs.target }}", count: 2 } }
  - id: charge
    if: ${{ stages.run-tests.status == "passed" }}
    effect: once
    probe: ./charged
    idempotency-key: charge-${{ run.id }}
    run: ./charge
  - { id: announce, effect: idempotent, run: [./announce, "${{ stages.ship.outputs.url }}"] }
