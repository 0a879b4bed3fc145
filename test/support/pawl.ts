// Runs the built command line as a user's shell would.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Another build can stand in, to show that a test fails without a fix. */
export const CLI = process.env.PAWL_TEST_CLI ?? join(__dirname, '..', '..', 'dist', 'cli.js');

export function startPawl(scratch, args, env = {}) {
  return startProgram(process.execPath, [CLI, ...args], scratch, { ...process.env, ...env });
}

/** `done` gives the program's exit and output, and `json` parses that output. */
export function startProgram(program, args, scratch, env) {
  const child = spawn(program, args, { cwd: scratch.dir, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const done = new Promise((resolve) => {
    child.on('close', (code, signal) =>
      resolve({
        code,
        signal,
        ...output,
        all: output.stdout + output.stderr,
        get json() {
          return JSON.parse(output.stdout);
        },
      }),
    );
  });
  return { child, output, done };
}

export function pawl(scratch, ...args) {
  return startPawl(scratch, args).done;
}

/** Waits for a condition rather than for a time, and returns its value. */
export async function until(condition, what = String(condition), patienceMs = 45_000) {
  const deadline = Date.now() + patienceMs;
  // It looks less often as time goes on, so as not to slow what it waits for.
  for (let pause = 10; Date.now() < deadline; pause = Math.min(pause * 1.2, 200)) {
    const value = await condition();
    if (value) return value;
    await sleep(pause);
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/**
 * For a time limit that must not fall before the work has reached some point, which a busy machine delays.
 * `run` gives a value if the work got there, and is otherwise called again with twice the limit.
 */
export async function withTimeLimit(run) {
  for (let seconds = 1; seconds <= 16; seconds *= 2) {
    const value = await run(`${seconds}s`);
    if (value) return value;
  }
  throw new Error('The work never got far enough within its time limit');
}
