// A stage, a snapshot, `status` and `resume` must be no slower than in the first release, which is built beside this one.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { runChain } from '../chain.mjs';
import { atMost, interleave, table } from '../measure.mjs';
import { resume, runAllButOne, status } from '../paused-chain.mjs';
import { makeRepository } from '../repository.mjs';
import { runSteps } from '../stepping.mjs';

const RELEASE = { version: '0.1.0', commit: 'ef1f21bcb82346ecaeeaeac005c2b3d800e21c05' };
const ROOT = join(import.meta.dirname, '..', '..');
const STAGES = 1000;
/** Two sets of samples of one build differ by up to a tenth. */
const NO_SLOWER = 1.1;

function buildRelease() {
  const cwd = join(ROOT, '.cache', `release-${RELEASE.version}`);
  const cli = join(cwd, 'dist', 'cli.js');
  if (existsSync(cli)) return cli;
  mkdirSync(cwd, { recursive: true });
  const input = execFileSync('git', ['archive', RELEASE.commit], { cwd: ROOT, maxBuffer: 2 ** 30 });
  execFileSync('tar', ['-x'], { cwd, input });
  execFileSync('npm', ['run', '--silent', 'build'], { cwd, stdio: ['ignore', 2, 2] });
  return cli;
}

const reading = (command) => (cli) => {
  const { cwd } = runAllButOne(STAGES, cli);
  return () => command(cwd, STAGES, cli);
};

const snapshots = (files, steps) => async (cli) => {
  const cwd = await makeRepository(files);
  return () => runSteps(cwd, steps, 'snapshot', cli);
};

/** Each takes a build, and gives what takes one sample of it. */
const JOBS = {
  'A stage, in a chain of 1,000': (cli) => () => ({ ms: runChain(STAGES, { cli }).ms / STAGES }),
  'A stage with its snapshot, 1,000 files': snapshots(1000, 30),
  'A stage with its snapshot, 50,000 files': snapshots(50_000, 8),
  '`status`, 1,000 stages': reading(status),
  '`resume`, 1,000 stages': reading(resume),
};

export default async function release({ rounds = 7 }) {
  const released = buildRelease();
  const rows = [];
  const targets = [];
  for (const [what, prepare] of Object.entries(JOBS)) {
    const { now, old } = await interleave({ now: await prepare(), old: await prepare(released) }, rounds);
    rows.push([what, now.ms, old.ms]);
    targets.push(atMost(`${what}: now / ${RELEASE.version}`, now.ms / old.ms, NO_SLOWER));
  }
  return {
    title: `Beside ${RELEASE.version}`,
    tables: [table([['ms', 'Now', RELEASE.version], ...rows])],
    targets,
  };
}
