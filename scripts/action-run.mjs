// The action's `run: true`: runs a pipeline with the arguments given, and tells GitHub how the run stands.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const WAITING = 3;
const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const { GITHUB_OUTPUT, GITHUB_STEP_SUMMARY } = process.env;

// The action's inputs are not for the stages, and one may hold a password.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('INPUT_')));
const pawl = spawn(process.execPath, [cli, 'run', '--json', ...process.argv.slice(2)], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
// SIGTERM cancels the run however often it comes, where a second SIGINT would leave before the last push.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => pawl.kill('SIGTERM'));
const [printed, [code]] = await Promise.all([text(pawl.stdout), once(pawl, 'close')]);
process.exitCode = code === WAITING ? 0 : (code ?? 1);

const { id, status, pipeline, remote } = printed ? JSON.parse(printed) : {};
if (id && GITHUB_OUTPUT) appendFileSync(GITHUB_OUTPUT, `id=${id}\nstatus=${status}\n`);
if (code === WAITING && remote?.problem === null) {
  console.log(
    `::notice::Run ${id} is ${status}. Any clone can see why, with: pawl status ${id} --remote REMOTE`,
  );
} else if (code === WAITING) {
  console.log(`::error::Run ${id} is ${status}, but no remote has all of it, so it ends with this job.`);
  process.exitCode = code;
}
if (id && GITHUB_STEP_SUMMARY) {
  const report = spawnSync(process.execPath, [cli, '-C', dirname(pipeline), 'report', id], {
    env: { ...env, PAWL_REMOTE: '' },
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  appendFileSync(GITHUB_STEP_SUMMARY, report.stdout);
}
