// What `files: snapshot` adds to a stage that changes one file, beside what a commit adds to the same command.
import { interleave, table } from '../measure.mjs';
import { makeRepository, sh } from '../repository.mjs';
import { runSteps, STEP, stepping } from '../stepping.mjs';

const COMMIT = 'git add -A && git commit -q -m step';
const SIZES = [
  { files: 1000, steps: 30, usualRounds: 5 },
  { files: 50_000, steps: 8, usualRounds: 3 },
];

const runShell = (cwd, steps, after) =>
  stepping(cwd, steps, () => sh(`${STEP}; ${after} || exit\n`.repeat(steps), cwd));

export default async function snapshots({ rounds }) {
  const rows = [];
  for (const { files, steps, usualRounds } of SIZES) {
    const cwd = await makeRepository(files);
    const first = runSteps(cwd, 2, 'snapshot');
    const { snapshot, none, commit, bare } = await interleave(
      {
        snapshot: () => runSteps(cwd, steps, 'snapshot'),
        commit: () => runShell(cwd, steps, COMMIT),
        none: () => runSteps(cwd, steps, 'none'),
        bare: () => runShell(cwd, steps, ':'),
      },
      rounds ?? usualRounds,
    );
    const name = `${files.toLocaleString('en-US')} files`;
    const [added, committing] = [snapshot.ms - none.ms, commit.ms - bare.ms];
    rows.push([name, committing, added, snapshot.onceMs - none.onceMs, first.onceMs - none.onceMs]);
  }
  const headings = ['Added, ms', 'A commit', 'A snapshot', 'Once a run', 'Once, in the first run'];
  return { title: 'Snapshots', tables: [table([headings, ...rows])] };
}
