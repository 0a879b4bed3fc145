// npm run replay -- REPOSITORY RANGE [--run COMMAND] [--tests COMMAND] [--touching PATHSPEC]…
// Replays real commits as a stage's work, to show how often the guard speaks of honest work.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const USAGE =
  'Usage: npm run replay -- REPOSITORY RANGE [--run COMMAND] [--tests COMMAND] [--touching PATHSPEC]…\n' +
  'Give at least one command. That of --tests writes JUnit XML to $PAWL_REPORT.';
const CLI = process.env.PAWL_TEST_CLI ?? join(__dirname, '../../dist/cli.js');

const git = (cwd, ...args) => execFileSync('git', ['-C', cwd, ...args], { stdio: 'pipe' }).toString();

function pipelineFor(commit, evidence) {
  const gate = [{ require: 'The project shall pass its tests.', ...evidence }];
  return { version: 2, stages: [{ id: 'commit', run: `git restore --source=${commit} -- .`, gate }] };
}

function outcomeOf({ status, stdout, stderr }) {
  if (status === 1)
    return { outcome: 'failed its gate', details: stderr.match(/^\[commit\].*/gm)?.slice(-12) ?? [stderr] };
  if (status !== 0 && status !== 3) throw new Error(`Pawl exited with ${status}:\n${stderr}${stdout}`);
  const { waiting, cautions } = JSON.parse(stdout);
  const details = [
    ...waiting.flatMap(({ checks }) => [
      ...checks.changes.map(({ kind, path }) => `${kind} ${path}`),
      ...checks.failures.map(({ message }) => message),
    ]),
    ...cautions.map(({ kind, message }) => `${kind}: ${message}`),
  ];
  return { outcome: status === 3 ? 'asked' : cautions.length > 0 ? 'caution' : 'silent', details };
}

function replay(repository, commit, evidence) {
  const scratch = mkdtempSync(join(tmpdir(), 'pawl-replay-'));
  const cwd = join(scratch, 'workspace');
  try {
    git(scratch, 'clone', '--quiet', '--shared', '--no-checkout', repository, cwd);
    git(cwd, 'checkout', '--quiet', '--detach', `${commit}^`);
    writeFileSync(join(cwd, 'replay.pipeline.yaml'), JSON.stringify(pipelineFor(commit, evidence)));
    const env = { ...process.env, PAWL_STORE: join(scratch, 'store'), NO_COLOR: '1' };
    const args = [CLI, 'run', 'replay.pipeline.yaml', '--json'];
    return outcomeOf(spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28 }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function main() {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { run: text, tests: text, touching: { ...text, multiple: true, default: [] } },
  });
  const gates = [values.run && { run: values.run }, values.tests && { tests: { run: values.tests } }].filter(
    Boolean,
  );
  if (positionals.length !== 2 || gates.length === 0) throw new Error(USAGE);
  const [repository, range] = [resolve(process.env.INIT_CWD ?? '.', positionals[0]), positionals[1]];
  const options = ['--min-parents=1', '--no-merges', '--reverse', '--format=%h %s', '--end-of-options'];
  const commits = git(repository, 'log', ...options, range, '--', ...values.touching).match(/.+/g);
  if (!commits) throw new Error(`${range} has no commit to replay.`);

  const counts = new Map();
  for (const line of commits) {
    for (const evidence of gates) {
      const { outcome, details } = replay(repository, line.split(' ')[0], evidence);
      const heading = `${Object.keys(evidence)[0]}, ${outcome}`;
      counts.set(heading, (counts.get(heading) ?? 0) + 1);
      console.log([`${heading}: ${line}`, ...details].join('\n    '));
    }
  }
  console.log(`\nOf ${commits.length} commits:`);
  for (const [heading, count] of [...counts].sort()) console.log(`  ${heading}: ${count}`);
}

try {
  main();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
