// What a large repository costs: an isolated instance, a run in a worktree and the first run, each beside plain git.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertPassed, writeChain } from '../chain.mjs';
import { atMost, interleave, pawl, scratch, table } from '../measure.mjs';
import { fileOf, makeRepository, sh } from '../repository.mjs';

const SIZES = [4000, 40_000];
const INSTANCES = 40;
/** Each item costs the same by hand, so a few tell the mean. */
const BY_HAND = 5;

/** One file in each of as many folders. */
const changedFiles = (count) => Array.from({ length: count }, (_, i) => fileOf(i * 100));

function assertChanged(cwd, count) {
  const { stdout } = sh('git diff --name-only start', cwd);
  assert.deepEqual(stdout.trim().split('\n').sort(), changedFiles(count).sort(), 'A change was not merged.');
}

/** Leaves the repository as it was made, and nothing for the next contender to write to disk. */
const reset = (cwd) => sh('git reset -q --hard start; sync', cwd);

function instances(cwd) {
  const stage = {
    id: 'change',
    'for-each': changedFiles(INSTANCES),
    parallel: 1,
    workspace: 'isolated',
    env: { FILE: '${{ item }}' },
    run: 'echo changed >> "$FILE"',
  };
  writeFileSync(join(cwd, 'pipeline.yaml'), JSON.stringify({ stages: [stage] }));
  const { ms } = pawl(['run'], { cwd });
  assertChanged(cwd, INSTANCES);
  reset(cwd);
  return { ms: ms / INSTANCES };
}

function instancesByHand(cwd) {
  const worktree = join(scratch(), 'worktree');
  const steps = (file) => `git worktree add -q -b item ${worktree}
    (cd ${worktree}; echo changed >> ${file}; git commit -qam item)
    git merge -q item; git worktree remove ${worktree}; git branch -qd item\n`;
  const { ms } = sh(changedFiles(BY_HAND).map(steps).join(''), cwd);
  assertChanged(cwd, BY_HAND);
  reset(cwd);
  return { ms: ms / BY_HAND };
}

function toFirstStage(cwd) {
  const times = join(scratch(), 'began');
  writeChain(1, { cwd, files: 'snapshot', script: `date +%s%N > ${times}; test -f ${fileOf(0)}` });
  const started = Date.now();
  pawl(['run', '--worktree'], { cwd });
  assertPassed(cwd, 1);
  reset(cwd);
  return { ms: Number(readFileSync(times, 'utf8')) / 1e6 - started };
}

function worktreeAdd(cwd) {
  const sample = sh(`git worktree add -q --detach ${join(scratch(), 'worktree')}`, cwd);
  reset(cwd);
  return sample;
}

function firstRun(cwd) {
  sh('rm -rf .git/pawl; sync', cwd);
  writeChain(1, { cwd, files: 'snapshot' });
  const sample = pawl(['run'], { cwd });
  assertPassed(cwd, 1);
  return sample;
}

function addAll(cwd) {
  const git = `git --git-dir=${scratch()} --work-tree=.`;
  sh(`${git} init -q`, cwd);
  const sample = sh(`${git} add -A`, cwd);
  reset(cwd);
  return sample;
}

/** The first run comes first, and leaves the store that the others use. */
const JOBS = [
  { what: 'The first run', own: firstRun, peer: addAll, limit: 0.6, from: 40_000 },
  { what: 'An isolated instance', own: instances, peer: instancesByHand, limit: 0.5 },
  { what: '`run --worktree` to its first stage', own: toFirstStage, peer: worktreeAdd, limit: 2 },
];

export default async function worktrees({ rounds = 3 }) {
  const rows = [];
  const targets = [];
  for (const files of SIZES) {
    const cwd = await makeRepository(files);
    sh('git tag start', cwd);
    for (const { what, own, peer, limit, from = 0 } of JOBS) {
      const { ours, git } = await interleave({ ours: () => own(cwd), git: () => peer(cwd) }, rounds);
      const name = `${what}, ${files.toLocaleString('en-US')} files`;
      rows.push([name, ours.ms, git.ms]);
      if (files >= from) targets.push(atMost(`${name}: Pawl / git`, ours.ms / git.ms, limit));
    }
  }
  return { title: 'Large repositories', tables: [table([['ms', 'Pawl', 'Plain git'], ...rows])], targets };
}
