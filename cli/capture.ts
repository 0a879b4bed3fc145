// Runs a step's command, and keeps its standard output while passing it on.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { sleep } from '../runtime/processes/sleep';
import { explainStartFailure } from '../runtime/processes/start-failure';
import { errorCode } from '../runtime/system/errors';
import { openPipe } from '../runtime/system/pipes';
import { startable } from '../runtime/system/shells';

export interface Captured {
  /** As a shell would give it. */
  code: number;
  /** Null if it was over the limit. */
  output: Buffer | null;
  /** Why the command could not start. */
  fault?: string;
}

const LINGER_MS = 100;

export async function capture(
  argv: string[],
  variables: Record<string, string>,
  limit: number,
  onOutput: (chunk: Buffer) => void,
): Promise<Captured> {
  const env = { ...process.env, ...variables } as Record<string, string>;
  const folder = mkdtempSync(join(tmpdir(), 'pawl-step-'));
  const pipe = openPipe(join(folder, 'output'));
  // At once, so that a kill leaves no litter. The pipe works without its name.
  rmSync(folder, { recursive: true, force: true });
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const start = startable({ argv, env }, '.');
    const child = spawn(start.argv[0] ?? '', start.argv.slice(1), {
      env: start.env,
      stdio: ['inherit', pipe.stdio, 'inherit'],
    });
    pipe.listen(child, (chunk) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      onOutput(chunk);
    });
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    // A child in the background may hold the pipe for ever.
    for (let waited = 0; !pipe.flush() && waited < LINGER_MS; waited += 2) await sleep(2);
    return {
      code: code ?? 128 + constants.signals[signal],
      output: size <= limit ? Buffer.concat(chunks) : null,
    };
  } catch (error) {
    const fault = explainStartFailure(error, { argv, cwd: process.cwd(), env });
    return { code: errorCode(error) === 'ENOENT' ? 127 : 126, output: null, fault };
  } finally {
    pipe.close();
  }
}
