// The runs that a release stores. `make` brings one to its status, and `commands` take it from there to its end.
// A stored run carries all that it needs, so these may change freely between releases.

import { rmSync } from 'node:fs';

const REQUIREMENTS = `### Requirement 1

#### Acceptance Criteria

1. WHEN a card is declined THEN the checkout SHALL keep the cart
2. The checkout SHALL total the cart
`;

const JUNIT = `cases='<testcase name="keeps the cart"/><testcase name="totals the cart"/>'
[ -e cart ] || cases='<testcase name="keeps the cart"><failure message="no cart"/></testcase>'
echo "<testsuite>$cases</testsuite>" > "$PAWL_REPORT"
test -e cart
`;

const REVIEWED = `
agents: { coder: { command: [agent, coder] } }
stages:
  - id: write
    prompt: Write the notes.
    retry: 3
    gate:
      - { require: The notes shall exist., run: test -s notes }
      - { require: The notes shall be kind., approve: Read the notes. }
  - { id: name, ask: Which name?, outputs: { name: string } }
  - id: publish
    effect: once
    env: { NAME: '\${{ stages.name.outputs.name }}' }
    run: trace publish "$NAME" "$PAWL_IDEMPOTENCY_KEY"
outputs:
  said: { value: stages.write.reply }
`;

const reviewed = {
  pipeline: REVIEWED,
  turns: [
    [{ run: 'echo blunt > notes' }, { say: 'Written.' }, { cost: 0.25 }],
    // The agent's last request but one shows whether it was given its old conversation.
    [
      { run: `trace "$(tail -n 2 "$OUT/coder.heard" | head -n 1 | cut -d, -f1)"; echo kind >> notes` },
      { say: 'Softened.' },
      { cost: 0.5 },
    ],
  ],
  make: (p) => p.json(3, 'run', '--id', 'golden'),
  status: 'waiting',
  commands: [
    [3, 'reject', 'golden', '-m', 'Too blunt.'],
    [3, 'approve', 'golden'],
    [0, 'answer', 'golden', '-i', 'name=日本語'],
  ],
  trace: /^\{"method":"session\/load"\npublish 日本語 \w+$/,
};

/** A worktree lies outside the project, under a path of this machine's. So the run is stored as if it were gone. */
function dropWorktrees(p) {
  for (const path of ['.git/worktrees', '.git/pawl/runs/golden/worktrees', '.git/pawl/files.git/workspaces'])
    rmSync(p.path(path), { recursive: true, force: true });
}

export const SCENARIOS = {
  passed: {
    pipeline: `
requirements: requirements.md
inputs: { parts: { type: list, items: string } }
checkpoint: { files: commit }
stages:
  - id: build
    stages:
      - id: cart
        run: trace cart; echo full | tee cart; printf '\\377\\r\\n' > bytes; chmod +x bytes
        gate:
          - { ref: 1.1, tests: { run: sh junit.sh, match: keeps }, fails-first: true }
          - { ref: 1.2, tests: { run: sh junit.sh, match: totals } }
      - id: part
        for-each: inputs.parts
        workspace: write
        env: { PART: '\${{ item }}' }
        run: echo "$PART" | tee "$PART.txt"
  - id: large
    outputs: { text: string }
    run: printf 'text=%040000d\\n' 7 >> "$PAWL_OUTPUT"; echo kept > "$PAWL_ARTIFACTS/note"
  - { id: never, if: 'false', run: trace never }
  - id: last
    env: { TEXT: '\${{ stages.large.outputs.text }}', FROM: '\${{ stages.large.artifacts }}' }
    run: trace last "\${#TEXT}" "$(cat "$FROM/note")"; echo again >> cart
outputs:
  size: { type: number, value: size(stages.large.outputs.text) }
`,
    files: { 'requirements.md': REQUIREMENTS, 'junit.sh': JUNIT },
    async make(p) {
      await p.json(0, 'run', '--id', 'golden', '-i', 'parts=["left","right"]');
      await p.json(0, 'rewind', '--before', 'last');
      await p.json(0, 'resume');
    },
    status: 'passed',
    commands: [
      [0, 'resume', 'golden'],
      [0, 'rewind', 'golden', '--before', 'last'],
      [0, 'resume', 'golden'],
    ],
    trace: /^cart(\nlast 40000 kept){3}$/,
  },

  failed: {
    pipeline: `
stages:
  - { id: optional, on-fail: continue, run: touch litter; exit 1 }
  - id: count
    repeat: { until: outputs.n >= 2, max: 3 }
    outputs: { n: number }
    run: echo x >> rounds; echo "n=$(grep -c x rounds)" >> "$PAWL_OUTPUT"
  - id: send
    effect: idempotent
    retry: 2
    run: trace "$PAWL_IDEMPOTENCY_KEY"; cat "$PAWL_FEEDBACK"; echo "$PAWL_ATTEMPT" > sent
    gate:
      - { require: The third attempt shall arrive., run: echo looking; grep 3 sent }
      - { require: The run shall be lucky., expect: attempt > 5, advisory: true }
`,
    make: (p) => p.json(1, 'run', '--id', 'golden'),
    status: 'failed',
    commands: [[0, 'resume', 'golden']],
    trace: /^(\w+)\n\1\n\1$/,
  },

  waiting: reviewed,

  interrupted: {
    pipeline: `
stages:
  - { id: first, run: trace first; echo one > log }
  - id: outer
    stages:
      - id: loop
        run: |
          pawl step charge --once -- sh -c 'trace charge; echo receipt' > receipt
          trace "state $(pawl state get)"
          pawl state set '{"turn":1}' --at after-tools
          echo half >> log
          hold middle
          echo whole >> log
`,
    make: (p) => p.killAt('middle', 'run', '--id', 'golden'),
    status: 'interrupted',
    // Every file was written anew when the store was unpacked, which looks like a person's edit.
    commands: [[0, 'resume', 'golden', '--restore']],
    trace: /^first\ncharge\nstate.*\nstate \{"turn":1\}$/,
  },

  isolated: {
    pipeline: `
checkpoint: { files: commit }
isolation: { setup: echo built > built }
stages:
  - id: part
    for-each: [left, right]
    workspace: isolated
    env: { PART: '\${{ item }}' }
    run: echo "$PART" > "$PART.txt"
  - id: join
    workspace: isolated
    run: trace join; cat left.txt right.txt > both.txt
    gate:
      - { require: Both parts shall be there., run: grep -c t both.txt }
      - { require: The whole shall read well., approve: Read it. }
  - { id: last, run: trace last $(cat both.txt) }
`,
    async make(p) {
      await p.json(3, 'run', '--id', 'golden', '--jobs', '1');
      dropWorktrees(p);
    },
    status: 'waiting',
    commands: [[0, 'approve', 'golden']],
    trace: /^join\nlast left right$/,
  },

  'in-doubt': {
    pipeline: `
stages:
  - { id: build, workspace: isolated, run: trace build; echo built > package }
  - id: publish
    effect: once
    run: trace publish "$PAWL_IDEMPOTENCY_KEY"; hold middle
  - { id: last, run: trace last $(cat package) }
`,
    async make(p) {
      await p.killAt('middle', 'run', '--id', 'golden');
      dropWorktrees(p);
    },
    status: 'interrupted',
    commands: [
      [3, 'resume', 'golden', '--restore'],
      [0, 'resolve', 'golden', '--done'],
    ],
    trace: /^build\npublish \w+\nlast built$/,
  },

  guarded: {
    pipeline: `
version: 2
requirements: requirements.md
stages:
  - id: cart
    ticks: { tasks.md: 1 }
    run: trace cart; echo full > cart
    gate:
      - { ref: 1.1, tests: { run: sh junit.sh, match: keeps } }
  - id: total
    ticks: { tasks.md: 2 }
    run: trace total; echo 5 > total; echo 'grep 5 total' > test/total.sh
    gate:
      - { ref: 1.2, run: sh test/total.sh }
  - { id: last, effect: once, run: trace last $(grep -c x tasks.md) }
`,
    files: {
      'requirements.md': REQUIREMENTS,
      'junit.sh': JUNIT,
      'tasks.md': '- [ ] 1. Keep the cart\n- [ ] 2. Total it\n',
      'test/total.sh': 'grep 4 total\n',
    },
    make: (p) => p.json(3, 'run', '--id', 'golden'),
    status: 'waiting',
    commands: [[0, 'approve', 'golden']],
    trace: /^cart\ntotal\nlast 2$/,
  },

  night: {
    pipeline: `
version: 2
agents:
  coder: { protocol: stdin, command: [sh, coder.sh] }
stages:
  - { id: write, prompt: Write the notes., gate: [{ require: The notes shall exist., run: test -s notes }] }
  - id: port
    for-each: [left, right]
    workspace: write
    on-fail: continue
    env: { PART: '\${{ item }}' }
    run: trace "$PART"; echo ported > "$PART.txt"; test "$PART" = left || grep -q 'Last try' "$PAWL_FEEDBACK"
  - { id: stop, run: test -e right.txt }
`,
    // Its first call meets a limit.
    files: {
      'coder.sh':
        'cat >/dev/null; trace coder; test -e begun || { touch begun; exit 75; }; echo kind > notes\n',
    },
    async make(p) {
      await p.json(1, 'run', '--id', 'golden');
      await p.json(1, 'resume', '--redo', 'port[right]', '-m', 'Try again.');
    },
    status: 'failed',
    commands: [[0, 'resume', 'golden', '--redo', 'port[right]', '-m', 'Last try.']],
    trace: /^coder\ncoder\nleft(\nright){3}$/,
  },

  export: { ...reviewed, exported: true },
};
