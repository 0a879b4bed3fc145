// What the suites share: timing a process, taking turns, and writing the figures down.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const CLI = join(import.meta.dirname, '..', 'dist', 'cli.js');

const scratchRoot = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new folder, which is removed when the benchmarks end. */
export const scratch = () => mkdtempSync(join(scratchRoot, 'in-'));

/** Little of the caller's, since a variable can slow every start of Node, move the store or turn on tracing. */
export const ENV = { PATH: process.env.PATH, HOME: scratch(), TMPDIR: scratch(), GIT_CONFIG_NOSYSTEM: '1' };

/** Runs a command to its end under GNU time, and throws unless it exits with `status`. */
export function timed([program, ...args], { cwd, env = ENV, status = 0 } = {}) {
  const usage = join(scratchRoot, 'usage');
  const started = performance.now();
  const result = spawnSync('time', ['-q', '-f', '%U %S %M', '-o', usage, program, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  const ms = performance.now() - started;
  if (result.error) throw new Error(`The benchmarks need GNU time on the PATH: ${result.error.message}`);
  const { stdout, stderr } = result;
  if (result.status !== status) {
    const output = (stdout + stderr).slice(-2000);
    throw new Error(
      `${[program, ...args].join(' ')} exited with ${result.status}, not ${status}:\n${output}`,
    );
  }
  const [user, system, kib] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { ms, cpuMs: (user + system) * 1000, mib: kib / 1024, stdout, stderr };
}

export const node = (args, options) => timed([process.execPath, ...args], options);
export const pawl = (args, { cli = CLI, ...options }) => node([cli, ...args], options);

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Calls each of `{ name: () => sample }` once a round, and gives `{ name: sample }` with the median of each
 * number. Each round starts with another contender, so none always follows the same one.
 */
export async function interleave(contenders, rounds) {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, samples: [] }));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < entries.length; turn++) {
      const { run, samples } = entries[(round + turn) % entries.length];
      samples.push(await run());
    }
  }
  const medians = (samples) =>
    Object.keys(samples[0])
      .filter((key) => typeof samples[0][key] === 'number')
      .map((key) => [key, median(samples.map((sample) => sample[key]))]);
  return Object.fromEntries(entries.map(({ name, samples }) => [name, Object.fromEntries(medians(samples))]));
}

export function figure(value) {
  const digits = Math.abs(value) < 10 ? 2 : Math.abs(value) < 100 ? 1 : 0;
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export const atMost = (what, value, limit) => ({
  what,
  value,
  wanted: `at most ${limit}`,
  met: value <= limit,
});

/** Markdown, from a row of headings and rows of text or numbers. All but the first column are set right. */
export function table(rows) {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)));
  const widths = cells[0].map((_, i) => Math.max(3, ...cells.map((row) => row[i].length)));
  const pad = (cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]));
  const rule = widths.map((width, i) => '-'.repeat(width - 1) + (i === 0 ? '-' : ':'));
  return [cells[0], rule, ...cells.slice(1)].map((row) => `| ${row.map(pad).join(' | ')} |`).join('\n');
}

/** The table of what `interleave` gave for whole processes. */
export const processTable = (heading, results) =>
  table([
    [heading, 'ms', 'Peak MiB'],
    ...Object.entries(results).map(([name, { ms, mib }]) => [name, ms, mib]),
  ]);
