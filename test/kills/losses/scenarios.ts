// Pipelines that share their files with a person. Each piece of work writes bytes that no other does, so a loss shows.
import { fakeAgent } from '../../support/agent';

export interface Scenario {
  name: string;
  stages: object[];
  checkpoint?: object;
  worktree?: boolean;
  /** Each run that has passed is forked, beside `gc`. */
  forks?: boolean;
  /** Kills are power cuts, with the worktrees on the repository's disk or on another. */
  disks?: 1 | 2;
}

export const WHOLE = 'whole\n';

export const TOOLS = {
  // `put NAME` writes made/NAME. No kill leaves half of that file, though a power cut may.
  'bin/put': `#!/bin/sh -e
mark=mark-$1-$$-$(date +%N)
trace wrote "$PAWL_RUN_ID" "$PAWL_STAGE" "$1" "$mark" "$PWD"
mkdir -p made; rm -f "made/$1"
printf '%s\\nwhole\\n' "$mark" > "made/$1.part"; mv "made/$1.part" "made/$1"
`,
  // `need FILE...` tells of damage and does not fail, as careless work would not.
  'bin/need': `#!/bin/sh
for file in source "$@"; do grep -qx whole "$file" || trace damaged "$PAWL_STAGE" "$file"; done
case $PWD in */worktrees/*) grep -qx whole set-up.ignored || trace damaged "$PAWL_STAGE" set-up.ignored; esac
git --no-optional-locks status --short > /dev/null || trace damaged "$PAWL_STAGE" git
`,
  // The work and the person take turns at git, so a lock that either finds is one that a killed git left.
  'bin/with-git': `#!/bin/sh -e
exec 9> "$OUT/git.lock"; flock 9
own=$(git rev-parse --git-dir) common=$(git rev-parse --git-common-dir)
rm -f "$own"/index*.lock "$own"/*HEAD.lock "$common"/packed-refs.lock "$common"/refs/stash.lock "$common"/refs/heads/*.lock
sh -ec "$1"
`,
};

const approval = { require: 'A person shall accept it.', approve: true };

const build = { id: 'build', run: 'need; put build', gate: [{ run: 'need made/build' }] };

const flaky = {
  id: 'flaky',
  retry: { attempts: 2, delay: '200ms', files: 'restore' },
  run: 'need made/build; put flaky; [ $PAWL_ATTEMPT = 2 ]',
};

const commit = {
  id: 'commit',
  run: `need made/build; put commit; with-git 'git add made/commit; git commit -qm Work made/commit'`,
};

const stash = {
  id: 'stash',
  run: `put stash; with-git 'git stash -qu -- made/stash; git stash pop -q'`,
  gate: [{ run: 'need made/stash' }],
};

const branch = {
  id: 'branch',
  run: `put branch; with-git 'git switch -qc side-$$-$(date +%N); git add made/branch; git commit -qm Work made/branch'`,
};

const parts = {
  id: 'parts',
  'for-each': ['left', 'right'],
  parallel: 2,
  workspace: 'isolated',
  env: { PART: `\${{ item }}` },
  run: 'need made/build; put $PART',
  gate: [{ run: 'need made/$PART' }],
};

const review = {
  id: 'review',
  workspace: 'isolated',
  run: 'need made/build; put review',
  gate: [{ run: 'need made/build made/review' }, approval],
};

const agent = { id: 'agent', agent: 'coder', prompt: 'Write.', gate: [{ run: 'need made/agent' }] };

const publish = {
  id: 'publish',
  effect: 'once',
  probe: 'grep -qx effect "$OUT/trace" || exit 10',
  run: 'need made/build; put publish; trace effect; sleep 0.1',
};

const pack = { id: 'pack', run: 'need made/build; put pack' };
const accepted = { ...pack, gate: [{ run: 'need made/pack' }, approval] };
const commits = { files: 'commit' };

export const SCENARIOS: Scenario[] = [
  { name: 'person', stages: [build, flaky, parts, review, publish, accepted] },
  { name: 'git', checkpoint: commits, stages: [build, commit, stash, flaky, branch, accepted] },
  {
    name: 'worktree',
    worktree: true,
    checkpoint: commits,
    stages: [build, commit, stash, review, branch, accepted],
  },
  { name: 'forks', forks: true, checkpoint: { ...commits, keep: { runs: 1 } }, stages: [build, parts, pack] },
  {
    name: 'power',
    disks: 1,
    checkpoint: commits,
    stages: [build, flaky, parts, agent, publish, review, pack],
  },
  { name: 'power-two-disks', disks: 2, stages: [build, parts, publish, review, agent, accepted] },
  {
    name: 'power-worktree',
    disks: 2,
    worktree: true,
    checkpoint: commits,
    stages: [build, commit, flaky, review, publish, accepted],
  },
  {
    name: 'power-forks',
    disks: 2,
    forks: true,
    checkpoint: { ...commits, keep: { runs: 1 } },
    stages: [build, pack],
  },
];

export function filesOf({ stages, checkpoint }: Scenario) {
  const pipeline = {
    checkpoint,
    agents: stages.includes(agent) ? { coder: { command: fakeAgent('coder') } } : undefined,
    isolation: { setup: 'echo whole > set-up.ignored' },
    stages,
  };
  return {
    'pipeline.yaml': JSON.stringify(pipeline),
    '.gitignore': '*.ignored\n',
    source: WHOLE,
    notes: 'first\n',
    remarks: 'first\n',
  };
}

/** Like a real agent, it does not write again a file that it finds. */
export const AGENT = {
  turns: Array.from({ length: 200 }, () => [
    { run: 'need made/build' },
    { run: '[ -e made/agent ] || { put agent; sleep 0.1; }' },
  ]),
};
