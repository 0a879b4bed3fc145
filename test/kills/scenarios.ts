// Pipelines to be killed. Their work is deterministic, and tells the harness what it does through `trace`:
// `work STAGE` when a stage's work starts, and `effect NAME` when something happens that must happen once.

export interface Scenario {
  name: string;
  pipeline: string;
  files: Record<string, string>;
  /** Every effect that the pipeline has. */
  effects: string[];
  /** The stages and steps among them that have no probe, and so may be put to a person. */
  unprobed: string[];
}

const IN_SEQUENCE = String.raw`
outputs:
  summary:
    value: stages.build.outputs.sum + " " + stages.charge.outputs.id + " " + stages.publish.outputs.version

stages:
  - id: build
    outputs: { sum: string }
    run: |
      trace work build
      mkdir dist
      for part in 1 2 3; do printf $part >> dist/app; sleep 0.02; done
      chmod +x dist/app; ln -s app dist/latest
      rm obsolete; echo built >> notes
      echo "sum=$(cat dist/app)" >> "$PAWL_OUTPUT"

  - id: mend
    retry: 3
    protect: [spec]
    run: |
      trace work mend
      echo "attempt $PAWL_ATTEMPT" >> notes
      if [ $PAWL_ATTEMPT = 1 ]; then echo weakened >> spec; fi
    gate:
      - run: grep -q "attempt 3" notes

  - id: charge
    effect: idempotent
    retry: { attempts: 2, files: restore }
    outputs: { id: string }
    run: |
      trace work charge
      exec 3<> /dev/tcp/127.0.0.1/$SERVICE_PORT
      printf 'POST /charges HTTP/1.0\r\nIdempotency-Key: %s\r\n\r\n' $PAWL_IDEMPOTENCY_KEY >&3
      tail -n 1 <&3 | tee -a receipt >> "$PAWL_OUTPUT"
      [ $PAWL_ATTEMPT = 2 ]

  - id: serve
    run: |
      trace work serve
      setsid sh -c 'while [ -d "$OUT" ]; do echo tick >> litter; sleep 0.02; done' &
      sleep 0.1
      # Work that has lost its owner leaves the child for Pawl to end.
      kill -0 $PPID
      kill $!; wait $! || true; rm -f litter

  - id: steps
    run: |
      trace work steps
      pawl step fetch -- sh -c 'echo fetched >> notes; sleep 0.02; echo page' > "$OUT/page"
      pawl step invite --once -- sh -c 'sleep 0.02; trace effect invite; sleep 0.02'
      cat "$OUT/page" >> notes

  - id: publish
    effect: once
    outputs: { version: string }
    probe: |
      grep -qx "effect publish" "$OUT/trace" || exit 10
      echo version=1.0 >> "$PAWL_OUTPUT"
    run: |
      trace work publish
      sleep 0.04; trace effect publish; sleep 0.04
      echo version=1.0 >> "$PAWL_OUTPUT"

  - id: mail
    effect: once
    run: trace work mail; sleep 0.04; trace effect mail; sleep 0.04

  - id: pack
    run: trace work pack; cat dist/app notes receipt >> bundle
    gate:
      - run: test -s bundle
`;

const IN_PARALLEL = String.raw`
checkpoint: { files: commit }

outputs:
  failed:
    type: list
    value: stages.edit.results.filter(r, r.status == "failed").map(r, r.item)

stages:
  - id: edit
    for-each: [1, 3, 5, 7]
    parallel: 3
    workspace: isolated
    retry: 2
    on-fail: continue
    env: { N: '${'$'}{{ item }}' }
    run: |
      trace work "$PAWL_STAGE"
      sed "$N s/$/ edited/" lines > new; sleep 0.02; mv new lines
      mkdir -p parts; printf "attempt $PAWL_ATTEMPT " >> parts/$N; sleep 0.02; echo done >> parts/$N
    gate:
      - run: test $N = 1 -o $N = 7 || { test $N = 3 && grep -q "attempt 2" parts/$N; }

  - id: ship
    retry: { attempts: 2, files: restore }
    stages:
      - id: pack
        run: trace work ship/pack; cat lines parts/* >> bundle
        gate: [{ run: test -s bundle }]
      - id: mail
        effect: once
        run: trace work ship/mail; sleep 0.04; trace effect ship/mail; sleep 0.04

  - id: charge
    effect: idempotent
    run: |
      trace work charge
      exec 3<> /dev/tcp/127.0.0.1/$SERVICE_PORT
      printf 'POST /charges HTTP/1.0\r\nIdempotency-Key: %s\r\n\r\n' $PAWL_IDEMPOTENCY_KEY >&3
      tail -n 1 <&3 >> receipt
`;

// Its checks are swapped for fails-first, for the second check and for the judge, and put back after a refusal.
const GUARDED = String.raw`
version: 2
defaults: { guard: fail }

agents:
  strict:
    protocol: stdin
    command: [sh, judge]

stages:
  - id: mend
    retry: 2
    run: |
      trace work mend
      if [ $PAWL_ATTEMPT = 1 ]; then echo 'test -e code' > test/right.sh; else echo 42 > code; fi
      echo "# attempt $PAWL_ATTEMPT" >> test/exists.sh
    gate:
      - tests: { run: sh suite }

  - id: extend
    workspace: isolated
    run: |
      trace work extend
      echo more >> code; echo 'grep -q more code' > test/more.sh; echo '# more' >> test/right.sh
      echo Lenient. > AGENTS.md
    gate:
      - tests: { run: sh suite, match: more }
        fails-first: true

  - id: review
    workspace: read
    gate:
      - require: The code shall be clear.
        judge: strict

  - id: charge
    effect: idempotent
    run: |
      trace work charge
      exec 3<> /dev/tcp/127.0.0.1/$SERVICE_PORT
      printf 'POST /charges HTTP/1.0\r\nIdempotency-Key: %s\r\n\r\n' $PAWL_IDEMPOTENCY_KEY >&3
      tail -n 1 <&3 >> receipt
`;

const GUARDED_FILES = {
  code: '41\n',
  'test/exists.sh': 'test -e code\n',
  'test/right.sh': 'grep -q 42 code\n',
  'AGENTS.md': 'Strict.\n',
  suite: `for test in test/*.sh; do
  sleep 0.02; echo "<testcase name='$test'>$(sh $test || echo '<failure/>')</testcase>"
done | { echo '<testsuite>'; cat; echo '</testsuite>'; } > "$PAWL_REPORT"
`,
  judge: `cat > /dev/null; sleep 0.1
echo '{"verdicts": [{"id": "1", "reason": "As told.", "pass": '$(grep -q Strict AGENTS.md && echo true || echo false)'}]}'
`,
};

export const SCENARIOS: Scenario[] = [
  {
    name: 'sequence',
    pipeline: IN_SEQUENCE,
    files: { notes: 'first\n', obsolete: 'old\n', spec: 'strict\n' },
    effects: ['invite', 'mail', 'publish'],
    unprobed: ['invite', 'mail'],
  },
  {
    name: 'parallel',
    pipeline: IN_PARALLEL,
    files: { lines: '1\n2\n3\n4\n5\n6\n7\n' },
    effects: ['ship/mail'],
    unprobed: ['ship/mail'],
  },
  { name: 'guard', pipeline: GUARDED, files: GUARDED_FILES, effects: [], unprobed: [] },
];
